"""The manual's Python examples use only the names that `wordjury` itself offers."""

import ast
import re
import textwrap

import pytest

import wordjury
from tests.needs import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = {path.parent.name for path in ROOT.glob("*/__init__.py")}
PUBLIC = {"wordjury", *(f"wordjury.{name}" for name in wordjury.__all__)}


def dotted_names(code):
    for node in ast.walk(ast.parse(textwrap.dedent(code))):
        if isinstance(node, ast.Import):
            yield from (one.name for one in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{one.name}" for one in node.names)
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "wordjury":
            yield f"wordjury.{node.attr}"


def inner_names(code):
    return {name for name in dotted_names(code) if name.split(".")[0] in PACKAGES} - PUBLIC


@pytest.mark.parametrize(
    ("code", "inner"),
    [
        ("from wordjury.data import STARTER", "wordjury.data.STARTER"),
        ("from wordjury import evaluate, tables", "wordjury.tables"),
        ("import os, survey.models", "survey.models"),
        ("import wordjury; wordjury.tables.read_table(wordjury.STARTER)", "wordjury.tables"),
    ],
)
def test_an_inner_name_is_noticed(code, inner):
    assert inner_names(code) == {inner}


def test_the_manuals_examples_use_only_public_names():
    examples = [
        (page.name, code)
        for page in PAGES
        for code in re.findall(r"```py(?:thon)?\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    ]
    assert len(examples) > 10
    assert [(page, name) for page, code in examples for name in inner_names(code)] == []
