"""The `wordjury` command. It loads no more than the chosen command needs."""

import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper

# These only read and write files: they start without the site, and create no database.
FILE_COMMANDS = {
    "gold": ("benchmarks", "Turn recall, votes or ratings into a gold standard"),
    "compare": ("benchmarks", "Correlate two similarity standards"),
    "build": ("vectors", "Build a model from a dictionary, a corpus, WordNet or an encoder"),
    "evaluate": ("vectors", "Score a model against gold standards"),
    "benchmark": ("vectors", "Put models by standards in one table"),
    "neighbours": ("vectors", "List the words that a model finds nearest to one"),
    "convert": ("vectors", "Save a vector file as a model that opens at once"),
    "fetch": ("vectors", "Download a public resource from the catalogue"),
    "replicate": ("vectors", "Redo the tables and figures of a paper"),
}
SITE_COMMANDS = {
    "demo": "Try Wordjury, with example studies, standards and a scored model",
    "serve": "Run the site for researchers and participants",
    "study": "Create, export or rehearse a study",
    "researcher": "Add a researcher, or give one a new password",
    "backup": "Save the whole installation to one file, while it runs",
    "restore": "Load a backup into an empty installation",
    "catalogues": "In a checkout, update and compile the translations of participants' pages",
}


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows could not take every word.
    arguments = sys.argv[1:] or ["--help"]
    if arguments[0] == "help":
        arguments = [*arguments[1:2], "--help"]
    name = arguments[0]
    if name in ("--help", "-h"):
        print(overview())
    elif name in ("--version", "version"):
        from wordjury.release import VERSION

        print(f"wordjury {VERSION}")
    else:
        try:
            _run(name, ["wordjury", *arguments])
        except KeyboardInterrupt:
            sys.exit(130)
    gc.freeze()  # Spares a last sweep through everything that was imported.


def _run(name: str, argv: list[str]) -> None:
    if name in FILE_COMMANDS:
        _tune_memory()
        os.environ.pop("DJANGO_SETTINGS_MODULE", None)  # Or Django would load settings at the end.
        module = import_module(f"{FILE_COMMANDS[name][0]}.management.commands.{name}")
        module.Command().run_from_argv(argv)
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "wordjury_site.settings"
    if name == "demo":
        _set_demo_apart()
    from django.core.management import execute_from_command_line
    from django.db import InterfaceError, OperationalError

    try:
        execute_from_command_line(argv)
    except (InterfaceError, OperationalError) as error:
        if "--traceback" in argv:
            raise
        sys.exit(f"The database cannot be used: {error}")


def _tune_memory() -> None:
    """For a process that does one job on large arrays and ends."""
    # Imports make objects that last, and sweeping them for cycles took an eighth of a start.
    gc.set_threshold(1_000_000)
    # Once it has freed a block this large, glibc reuses smaller ones (see mallopt(3)). Otherwise
    # it returns each passing array to the system, and the next has to be mapped and zeroed.
    bytes(16 << 20)


def _set_demo_apart() -> None:
    """The demo never touches a real installation's database, files or address."""
    from wordjury_site.environment import data_folder

    os.environ["WORDJURY_DATA"] = str(data_folder() / "demo")
    for name in ("DATABASE_URL", "WORDJURY_URL", "WORDJURY_BACKUPS"):
        os.environ.pop(name, None)


def overview() -> str:
    def listed(summaries: dict[str, str]) -> str:
        return "\n".join(f"  {name:<12}{summary}" for name, summary in summaries.items())

    on_files = {name: summary for name, (_, summary) in FILE_COMMANDS.items()}
    return (
        "usage: wordjury COMMAND [options]\n\n"
        "Collect judgments of word meaning, freeze them into gold standards, and score models.\n\n"
        f"Running studies:\n{listed(SITE_COMMANDS)}\n\n"
        f"Working on files:\n{listed(on_files)}\n\n"
        "`wordjury COMMAND --help` gives its options and an example."
    )
