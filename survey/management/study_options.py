"""The actions of `wordjury study`, and their options."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django import forms

from survey.design import presets
from survey.kinds import all_kinds
from survey.languages import LANGUAGES
from wordjury.plugins import families
from wordjury_base import commands


def add_actions(parser: ArgumentParser, creating: str) -> None:
    """`creating` is the example of `create`."""
    actions = parser.add_subparsers(dest="action", required=True)

    def action(name: str, summary: str, example: str) -> ArgumentParser:
        return commands.add_action(actions, name, summary, f"wordjury study {name} {example}")

    _create_arguments(
        commands.add_action(actions, "create", "Create a study from a table", creating)
    )
    _export_arguments(action("export", "Save the raw responses", "vote -o votes.csv"))
    summary = "Play simulated participants against a rehearsal study, over HTTP"
    example = "http://127.0.0.1:8000/s/vote/ --participants 50"
    _simulate_arguments(action("simulate", summary, example))
    _state_arguments(action("state", "Open, pause or close a study", "vote closed"))
    summary = "Save its sentences for a translator, or load what they filled in"
    _wording_arguments(action("wording", summary, "vote -o wording.xlsx"))
    _design_arguments(action("design", "Save its whole design as a file", "vote -o vote.json"))
    _load_arguments(action("load", "Create a study from a design file", "vote.json"))


def settings() -> dict[str, tuple[str, forms.Field]]:
    """Every kind's settings, each with the name of a kind that has it."""
    return {
        name: (kind.family, field)
        for kind in all_kinds().values()
        for name, field in kind.settings_form.base_fields.items()
    }


def _create_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=list(families(all_kinds())))
    add("items", help="a table of the items")
    add("--slug", required=True, help="its name in the link /s/SLUG/")
    add("--preset", help=f"a design to start from: {', '.join(presets.all_presets())}")
    add("--title", help="what participants see (default: the slug)")
    add("--panel", type=int, help="people per item (default: as in the papers)")
    add("--share-size", type=int, help="items per person")
    for name, (kind, field) in settings().items():
        is_switch = isinstance(field, forms.BooleanField)
        how: Any = {"action": BooleanOptionalAction} if is_switch else {"metavar": "VALUE"}
        label = field.label or name.replace("_", " ")
        default = "" if field.initial in (None, "") else f" (default {field.initial})"
        explained = f"{kind}: {label.lower()}{default}".replace("%", "%%")
        add(f"--{name.replace('_', '-')}", dest=f"setting_{name}", help=explained, **how)
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="such as seconds=15")
    add("--no-checks", dest="checks", action="store_false", help="no ready-made attention checks")
    add("--pass-mark", type=int, help="right answers needed in the practice")
    add("--debriefing", metavar="TEXT", help="what people read once they have finished")
    add(
        "--quota",
        action="append",
        default=[],
        metavar="ANSWER:N",
        help="on the ready-made question of sex or gender, such as female:14",
    )
    add("--seed", type=int, help="for what is drawn about the items, such as the anchors")
    add("--owner", help="the researcher who gets it (default: the administrators)")
    add("--open", action="store_true", help="take participants at once")
    add("--force", action="store_true", help="with --open: even in two languages")
    add("--page-language", choices=list(LANGUAGES), help="default: that of the words")
    add("--wording", type=Path, metavar="FILE", help="a table of your own sentences")
    add("--rehearsal", action="store_true", help="take simulated participants")
    commands.add_reading_options(parser)


def _load_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="as `wordjury study design` or the admin saved it")
    add("--slug", default="", help="its name in the link (default: made from the title)")
    add("--language", default="", help="to repeat it in another language, such as de")
    add("--owner", help="the researcher who gets it (default: the administrators)")
    add("--rehearsal", action="store_true", help="take simulated participants")


def _wording_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug")
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("-o", "--output", type=Path, help="a .csv, .tsv or .xlsx file to fill in")
    add("--load", type=Path, metavar="FILE", help="the filled-in table")
    parser.add_argument("--encoding", help="the text encoding, if not Unicode, such as cp1250")


def _export_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("slug")
    add("-o", "--output", required=True, type=Path, help="a .csv, .tsv or .xlsx file")
    add("--participants", action="store_true", help="a row a person, instead of a judgment")
    add("--questions", action="store_true", help="add each person's answers to their judgments")
    add(
        "--recruiter-ids",
        action="store_true",
        help="with --participants: their Prolific or SONA ids",
    )


def _simulate_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("url", help="the study's link")
    add("--participants", type=int, required=True)
    add("--at-once", type=int, default=50, help="how many work at the same time (default 50)")
    add("--batch", type=int, default=20, help="answers a request (default 20)")
    add("--careless", type=float, default=0.0, help="the proportion who answer carelessly")
    add("--dropouts", type=float, default=0.0, help="the proportion who leave midway")
    add("--key", help="the study's items, so that careful people pass your own checks too")
    add("--patience", type=float, default=120, help="seconds to retry a silent server")
    add("--seed", type=int, default=0)
    commands.add_reading_options(parser)


def _state_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("slug")
    add("state", choices=["open", "paused", "closed"])
    add(
        "--force",
        action="store_true",
        help="open it in two languages, or close it on people at work",
    )


def _design_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug")
    parser.add_argument("-o", "--output", required=True, type=Path, help="a .json file")
