"""The `wordjury` command, and the pages that describe it and its settings."""

import argparse
import re
import subprocess
import sys

import pytest
from django.core.management import call_command, get_commands, load_command_class

from tests.installations import Installation
from tests.needs import ROOT
from wordjury_site import environment
from wordjury_site.main import FILE_COMMANDS, SITE_COMMANDS

APPS = ("survey", "benchmarks", "vectors", "wordjury_site")
SOURCES = [file for package in ("wordjury*", *APPS) for file in ROOT.glob(f"{package}/**/*.py")]
COMMANDS = {name: app for name, app in get_commands().items() if app in APPS}


def leaves(parser, name):
    """Each command as it is typed, such as `gold votes`, with its parser."""
    branches = [a for a in parser._actions if isinstance(a, argparse._SubParsersAction)]
    if not branches:
        yield name, parser
    for branch in branches:
        for word, inner in branch.choices.items():
            yield from leaves(inner, f"{name} {word}")


def test_the_overview_lists_every_command():
    assert set(COMMANDS) == {*FILE_COMMANDS, *SITE_COMMANDS}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_every_option_is_documented(name):
    manual = (ROOT / "docs" / "commands.md").read_text()
    common, *sections = re.split(r"^## ", manual, flags=re.MULTILINE)
    section = next(text for text in sections if f"`{name}`" in text.partition("\n")[0])
    parser = load_command_class(COMMANDS[name], name).create_parser("wordjury", name)
    for typed, leaf in leaves(parser, name):
        assert f"example:\n  wordjury {typed}" in leaf.format_help()
        assert f"wordjury {typed}" in section
        shown = [a for a in leaf._actions if a.option_strings and a.help != argparse.SUPPRESS]
        options = {max(action.option_strings, key=len) for action in shown}
        assert options - set(re.findall(r"--[\w-]+", common + section)) == set()


def test_every_setting_is_documented():
    used = r"\"(WORDJURY_\w+|DATABASE_URL)\""
    settings = {name for file in SOURCES for name in re.findall(used, file.read_text())}
    manual = (ROOT / "docs" / "online.md").read_text()
    assert settings == set(re.findall(r"^\| `([A-Z_]+)` \|", manual, re.MULTILINE))


@pytest.mark.django_db
def test_no_migration_is_missing():
    call_command("makemigrations", "--check", "--dry-run")


def test_help_and_a_mistyped_command_create_nothing(tmp_path):
    with Installation(tmp_path, None) as installation:
        assert "evaluate" in installation.run("--help").stdout
        mistyped = installation.run("evalute", check=False)
        assert (mistyped.returncode, "evaluate" in mistyped.stderr) == (1, True)
        assert "no installation" in installation.run("backup", "a.zip", check=False).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("WORDJURY_URL", "words.example.org", environment.public_url),
        ("WORDJURY_URL", "https://example.org/words", environment.public_url),
        ("WORDJURY_TIME_ZONE", "Tokyo", environment.time_zone),
        ("WORDJURY_MAX_UPLOAD_MB", "2 GB", environment.max_upload_bytes),
        ("DATABASE_URL", "mysql://user:secret@localhost/db", lambda: environment.database(ROOT)),
        ("DATABASE_URL", "postgres://user:secret@localhost:x/", lambda: environment.database(ROOT)),
    ],
)
def test_an_unusable_setting_is_named_and_not_quoted(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit, match=f"^{name} must") as refusal:
        read()
    assert "secret" not in str(refusal.value)


def test_a_checkout_needs_no_package_metadata():
    """`pip install -r requirements.txt` installs everything but Wordjury itself."""
    asks = re.compile(r"version\(.wordjury.\)")
    assert [file.name for file in SOURCES if asks.search(file.read_text())] == []


def test_the_web_server_starts_without_the_heavy_libraries():
    code = "import sys, wordjury_site.wsgi; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "matplotlib", "sklearn", "pyarrow"} & set(loaded)
