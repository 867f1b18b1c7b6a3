"""`wordjury gold`: raw judgments in a file become a pool or a standard in another."""

from argparse import SUPPRESS, ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordjury.errors import InputError
from wordjury.plugins import families
from wordjury.stats.labels import as_text
from wordjury.tasks import all_tasks
from wordjury.tasks.base import Analysis, Setting, Task
from wordjury_base import commands

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.tasks.recipe import Recipe

_RECIPE_HELP = "the recipe.json of a standard's download, whose settings are used"


class Command(commands.Command):
    help = "Turn people's judgments into a gold standard."
    example = (
        "wordjury gold votes votes.csv -o synonyms.csv\n"
        "  wordjury gold --recipe download/recipe.json -o again.csv"
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--recipe", type=Path, help=f"{_RECIPE_HELP} on the judgments beside it")
        add("-o", "--output", type=Path, help="the table to write")
        commands.add_json_option(parser)
        actions = parser.add_subparsers(dest="task")
        for name, task in families(all_tasks()).items():
            example = f"wordjury gold {name} {task.example}"
            _add_options(commands.add_action(actions, name, task.summary, example), task)

    def handle(self, *args: Any, **options: Any) -> None:
        from wordjury.tables import read_table
        from wordjury.tables.read.reader import placed

        recipe = _recipe(options)
        path = _judgments_path(recipe.task, options)
        reading = commands.reading_of(options)
        reading["language"] = recipe.language
        table = read_table(path, recipe.layouts, **reading)
        recipe = recipe.for_layout(table.layout)
        try:
            analysis = recipe.analyse(table.frame)
        except InputError as error:
            raise placed(error, path) from None
        if options["recipe"]:
            analysis = recipe.task.with_companions(analysis, recipe, options["recipe"].parent)
        self.warn([*table.notes, *analysis.notes])
        _write(analysis, recipe, options, path.stem)
        simulated = recipe.is_simulated(analysis)
        text = as_text(recipe.task.described(analysis.statistics), simulated=simulated)
        self.report(analysis.statistics, text)


def _add_options(action: ArgumentParser, task: Task) -> None:
    add = action.add_argument
    add("file", metavar="FILE", help="one judgment a row, or a wide table")
    add("-o", "--output", type=Path, default=SUPPRESS, help="the table to write: csv, tsv or xlsx")
    detailed = "items" if task.details == "table" else task.details
    add("--details", type=Path, metavar="FILE", help=f"also write the table of all {detailed}")
    add(
        "--figures",
        type=Path,
        metavar="FOLDER",
        help="also write figures, as SVG, PNG, PDF and CSV",
    )
    add("--recipe", type=Path, default=SUPPRESS, help=_RECIPE_HELP)
    commands.add_reading_options(action)
    for setting in task.settings:
        if setting.help:
            add(f"--{setting.name.replace('_', '-')}", help=setting.help, **_parsing(setting))
    for output in task.outputs:
        add(f"--{output.name}", type=Path, metavar="FILE", help=output.help)
    if task.offers_model:
        add("--model", type=Path, metavar="FILE", help="also write the model that they make")


def _parsing(setting: Setting) -> dict[str, Any]:
    """An option that is not given is None, so that a recipe file's setting stands."""
    if setting.type is bool:
        return {"action": "store_true", "default": None}
    count = len(setting.metavar) if isinstance(setting.metavar, tuple) else None
    return {
        "type": setting.type,
        "choices": setting.choices,
        "metavar": setting.metavar,
        "nargs": count,
    }


def _recipe(options: dict[str, Any]) -> "Recipe":
    """The recipe file's settings, and over them those on the command line."""
    from wordjury.tasks.recipe import Recipe, read_recipe

    name, path = options["task"], options["recipe"]
    if not (name or path):
        known = ", ".join(families(all_tasks()))
        raise InputError(f"name the kind of judgments ({known}), or give --recipe")
    recipe = read_recipe(path) if path else Recipe(name)
    if name not in (None, recipe.task.family):
        raise InputError(f"this recipe is for {recipe.task.name}, not for {name}", file=path)
    given = {setting.name: options.get(setting.name) for setting in recipe.task.settings}
    return recipe.changed(language=options.get("language"), **given)


def _judgments_path(task: Task, options: dict[str, Any]) -> Path:
    from wordjury.sources.catalogue import resolve
    from wordjury.tasks.recipe import JUDGMENTS_FILE

    named = options.get("file")
    path = resolve(named) if named else options["recipe"].parent / JUDGMENTS_FILE
    for name in ("output", "details", "model", *(output.name for output in task.outputs)):
        if options.get(name) and options[name].resolve() == path.resolve():
            raise InputError("writing there would replace the raw judgments", file=path)
    return path


def _write(analysis: Analysis, recipe: "Recipe", options: dict[str, Any], name: str) -> None:
    from wordjury.figures import write_charts
    from wordjury.tasks.recipe import charts_of

    task, simulated = recipe.task, recipe.is_simulated(analysis)
    if path := options["output"]:
        _write_output(_result(analysis, recipe, path.suffix.lower()), path, simulated)
    if options.get("details"):
        _write_output(analysis.tables[task.details], options["details"], simulated)
    for output in task.outputs:
        if path := options.get(output.name):
            _write_output(output.make(analysis, recipe), path, simulated)
    if options.get("model"):
        from wordjury.spaces.storage import save_model

        save_model(recipe.model(analysis, name), options["model"])
    if options.get("figures"):
        charts = charts_of(task, analysis.tables)
        write_charts(charts, analysis.tables, options["figures"], simulated=simulated)


def _result(analysis: Analysis, recipe: "Recipe", ending: str) -> "DataFrame | str":
    """What `-o` writes: a text download with that ending, or else the result's table."""
    for output in recipe.task.downloads:
        if Path(output.file).suffix == ending and ending not in (".csv", ".tsv"):
            made = output.make(analysis, recipe)
            if isinstance(made, str):
                return made
    if recipe.task.standard_type:
        return recipe.standard(analysis, "").to_frame()
    return analysis.table


def _write_output(content: "DataFrame | str", path: Path, simulated: bool) -> None:
    from wordjury.tables.write.writer import stamped, write_table, write_text

    if isinstance(content, str):
        write_text(content, path)
    else:
        write_table(stamped(content, simulated), path)
