"""The base of every `wordjury` command: clean errors, `--json`, and an example in the help."""

import json
from argparse import Action, ArgumentError, ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Iterable
from typing import Any, cast

from django.core.management.base import (
    BaseCommand,
    CommandError,
    CommandParser,
    DjangoHelpFormatter,
)

from wordjury.errors import InputError
from wordjury.jsonable import plain_json
from wordjury.reading import Reading


class Command(BaseCommand):
    """Needs no database and creates none; call `installation.prepare()` to use one."""

    requires_system_checks: list[str] = []
    # Django's own options still work, but would bury ours in the help.
    suppressed_base_arguments = {*DjangoHelpFormatter.show_last}
    example = ""

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        return super().create_parser(prog_name, subcommand, **_with_example(self.example), **kwargs)

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.as_json = bool(options.get("json"))
        try:
            return super().execute(*args, **options)
        except InputError as error:
            raise CommandError(error.message) from error
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise CommandError(f"{place}{error.strerror or error}") from error

    def report(self, result: Any, text: str) -> None:
        """Print the result: as JSON under `--json`, else in words."""
        if self.as_json:
            text = json.dumps(plain_json(result), ensure_ascii=False)
        self.stdout.write(text)

    def warn(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.stderr.write(f"Note: {note}", style_func=self.style.WARNING)


def add_action(actions: Any, name: str, summary: str, example: str) -> ArgumentParser:
    """A sub-command such as `gold votes`, with its own example and `--json`."""
    parser = actions.add_parser(name, help=summary, description=summary, **_with_example(example))
    add_json_option(parser)
    return parser


def note_keywords(action: ArgumentParser) -> None:
    """The options declared so far are a library function's keywords, which `keywords_of` gives."""
    declared = [one.dest for one in action._actions if one.dest not in ("help", "json")]
    action.set_defaults(keywords=declared)


def keywords_of(options: dict[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in options["keywords"]}


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def add_reading_options(parser: ArgumentParser) -> None:
    """All that a user can say about a table. `reading_of` gives it back as a reader's keywords."""
    add_table_options(parser)
    add_column_option(parser)
    add = parser.add_argument
    add("--layout", metavar="NAME", help="the table's layout, such as scws, if it is not evident")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", dest="header", action="store_false", default=None, help="it is an item")
    add("--raters", metavar="FIRST:LAST", help="the columns that are one person each, such as 4:13")
    add("--missing", action="append", metavar="VALUE", help="a code for no answer; repeatable")
    add("--uses", metavar="FILE", help="the sentences that DURel's judgments refer to")


def reading_of(options: dict[str, Any]) -> Reading:
    given = {name: options.get(name) for name in Reading.__annotations__}
    return cast(Reading, {name: value for name, value in given.items() if value is not None})


def add_table_options(parser: ArgumentParser) -> None:
    parser.add_argument("--language", help="the language of the words, such as en, ja or hu")
    parser.add_argument("--encoding", help="the text encoding, if not Unicode, such as cp1250")


def add_column_option(parser: ArgumentParser) -> None:
    """`--column`, which arrives as the dict `columns` that the readers take, or as None."""
    parser.add_argument(
        "--column",
        dest="columns",
        action=_Column,
        metavar="FIELD=HEADER",
        help="which column holds a field, where several could, such as score=mean; repeatable",
    )


class _Column(Action):
    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: Any = None) -> None:
        field, _, header = values.partition("=")
        if not (field and header):
            raise ArgumentError(self, "write it as FIELD=HEADER, such as score=mean")
        namespace.columns = {**(namespace.columns or {}), field.strip().lower(): header}


def _with_example(example: str) -> dict[str, Any]:
    return {"epilog": f"example:\n  {example}", "formatter_class": RawDescriptionHelpFormatter}
