"""The examples of the manual's pages on the library, scoring and files, and the public names."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from django.core.management import call_command

import wordjury
from tests.needs import ROOT
from tests.vectors import examples
from tests.vectors.test_models import DICTIONARY

LIBRARY, SCORING, FILES = (
    (ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("library", "scoring", "files")
)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vectors.txt").write_bytes(examples.vector_file())
    (tmp_path / "other.txt").write_bytes(examples.vector_file(noise=3))
    (tmp_path / "dictionary.csv").write_bytes(DICTIONARY)
    for name in ("pairs", "synonyms", "ratings", "votes"):
        getattr(examples, name)().to_csv(f"{name}.csv", index=False)


def test_the_librarys_examples_run(files):
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", LIBRARY, re.DOTALL)), names)
    assert names["results"][0].score == pytest.approx(names["result"].score)
    people = names["gold"].standard.baselines
    assert people["ceiling"] > people["average_rater"] > 0.5
    assert "Theirs" in Path("table.tex").read_text("utf-8")
    assert wordjury.load_model("mine.bin").words == ["town", "city"]


def test_the_commands_examples_run(files):
    for line in re.findall(r"^wordjury (.*)", SCORING + FILES, re.MULTILINE):
        call_command(*line.split())
    assert len(pd.read_csv("scores.csv")) == 2
    assert wordjury.load_model("vectors.wjm").words == examples.WORDS


def test_the_gold_functions_take_dataframes():
    recalled = pd.DataFrame({"participant": [*"abc"], "stimulus": "town"})
    pool = wordjury.gold_recall(recalled.assign(response=["city", "City ", "burg"]))
    assert pool.table["candidate"].tolist() == ["city", "burg"]
    assert wordjury.gold_votes(examples.votes()).table["synonym"].tolist() == ["city"]


def test_every_public_name_is_documented_and_none_loads_django():
    assert [name for name in wordjury.__all__ if not re.search(f"`{name}[`(]", LIBRARY)] == []
    code = "import sys; from wordjury import *; sys.exit('django' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
