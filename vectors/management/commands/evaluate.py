from argparse import ArgumentParser
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vectors.management.model_options import ENCODER_OPTIONS, add_encoder_options
from vectors.management.rater_options import add_rater_options, rater_options, write_replies
from wordjury.encoders import ALL_LAYERS
from wordjury.errors import InputError
from wordjury.figures import ENDINGS
from wordjury.progress import Progress, silent
from wordjury_base import commands

if TYPE_CHECKING:
    from wordjury.standards.result import Result

TREC_DEPTH = 1000


class Command(commands.Command):
    help = "Score a model against gold standards, such as similarity ratings or synonyms."
    example = "wordjury evaluate vectors.txt simlex.csv synonyms.csv --frequent 26371"

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("model", help="a file of any model, hf:NAME, chat:NAME or embed:NAME")
        add("gold", nargs="+", help="standards: files, or names from the catalogue")
        add("--norms", metavar="FILE", help="retrieve only the familiar words of this table")
        add("--min-familiarity", type=float, metavar="X", help="familiar is above this (5)")
        add("--frequent", type=int, metavar="N", help="retrieve only the N most frequent words")
        add("--lemmas", action="store_true", help="look up a missing word by its lemma")
        add("--phrases", action="store_true", help="take a missing phrase as its tokens' mean")
        add("--min-coverage", type=float, metavar="X", help="stop below this proportion (0.05)")
        add("--against", action="append", default=[], metavar="MODEL", help="test against another")
        add("-o", "--output", metavar="FILE", help="write the scores as csv, tsv or xlsx")
        add("--items", metavar="FILE", help="write the result for each pair, stimulus or question")
        add("--by", action="append", metavar="COLUMN", help="break results down by this column")
        add("--trec", metavar="FOLDER", help="write run and qrels files for trec_eval")
        add("--depth", type=int, default=TREC_DEPTH, help="words a stimulus in a run (%(default)s)")
        add_encoder_options(parser, all_layers=True)
        add("--plot", type=Path, metavar="FILE", help="draw the scores by layer, as svg or png")
        add_rater_options(parser)
        commands.add_reading_options(parser)
        commands.add_json_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        from wordjury.spaces.storage import check_output
        from wordjury.standards.breakdown import check_columns, describe_groups, groups_of
        from wordjury.standards.wording import describe

        inputs = [options["model"], *options["against"], *options["gold"], options["norms"]]
        for output in (options["output"], options["items"], options["plot"], options["replies"]):
            check_output(output, [*inputs, options["prompt"]])
        _check_layers(options)
        by_model = self._evaluate(options)
        results = [result for row in by_model for result in row]
        check_columns(results, options["by"] or ())
        self.warn(dict.fromkeys(note for result in results for note in result.notes))
        self._write(results, options)
        summaries, texts = [], []
        for rivals in zip(*by_model, strict=True):
            summary, tests = rivals[0].summary(), _tests(rivals)
            if len(rivals) > 1:
                summary |= {"against": [rival.summary() for rival in rivals[1:]], "tests": tests}
            texts.append(describe(rivals, tests))
            if options["by"] and (groups := groups_of(rivals, options["by"])):
                summary["breakdown"] = groups
                texts.append(describe_groups(groups, rivals[0].type))
            summaries.append(summary)
        self.report(summaries, "\n\n".join(texts))

    def _evaluate(self, options: dict[str, Any]) -> list[list["Result"]]:
        from wordjury.evaluation import as_standard, evaluate
        from wordjury.sources.catalogue import resolve
        from wordjury.spaces.schemes import open_each

        reading = commands.reading_of(options)
        standards = [as_standard(gold, **reading) for gold in options["gold"]]
        if options["trec"] and not any("frequent" in one.type.options for one in standards):
            raise InputError("--trec needs a synonym standard")
        if options["trec"] and options["depth"] < 1:
            raise InputError("--depth must be positive")
        names = ("norms", "min_familiarity", "frequent", "lemmas", "phrases", "min_coverage")
        settings = {name: options[name] for name in names if options[name] is not None}
        settings |= reading
        depth = options["depth"] if options["trec"] else 0
        models = [options["model"], *options["against"]]
        chosen = {name: options[name] for name in ENCODER_OPTIONS} | rater_options(options)
        if options["layer"] == ALL_LAYERS:
            chosen["layer"], settings["layer"] = 0, ALL_LAYERS
        sources = [resolve(model) for model in models]
        opened = open_each(sources, **chosen)
        with _reporting(slow=opened != sources) as progress:
            settings |= {"depth": depth, "progress": progress}
            found = [evaluate(model, standards, **settings) for model in opened]
        if len({results[0].model for results in found}) < len(found):
            named = zip(models, found, strict=True)
            found = [[replace(one, model=model) for one in results] for model, results in named]
        return found

    def _write(self, results: list["Result"], options: dict[str, Any]) -> None:
        if options["output"] or options["items"]:
            from wordjury.evaluation import items_table, summary_table
            from wordjury.tables.write.writer import write_table

            for option, table in (("output", summary_table), ("items", items_table)):
                if options[option]:
                    write_table(table(results), Path(options[option]))
        if options["replies"]:
            write_replies(results, options["replies"])
        if plot := options["plot"]:
            from wordjury.encoders.layer_chart import BY_LAYER, layer_table

            scores = layer_table(result.summary() for result in results)
            plot.parent.mkdir(parents=True, exist_ok=True)
            plot.write_bytes(BY_LAYER.file(scores, plot.suffix[1:].lower()))
        if options["trec"]:
            from wordjury.standards.synonyms.trec import write_trec

            write_trec(results, Path(options["trec"]))


def _reporting(*, slow: bool) -> AbstractContextManager[Progress]:
    """Only a model that is opened by name takes long enough to report on."""
    if not slow:
        return nullcontext(silent)
    from wordjury.builders.terminal import progress_bar

    return progress_bar()


def _check_layers(options: dict[str, Any]) -> None:
    if options["layer"] == ALL_LAYERS and options["against"]:
        raise InputError("--against tests one layer: give --layer a number")
    if plot := options["plot"]:
        if options["layer"] != ALL_LAYERS:
            raise InputError("--plot draws the scores by layer: give --layer all")
        if plot.suffix[1:].lower() not in ENDINGS:
            raise InputError(f"a plot's name must end in one of {', '.join(ENDINGS)}", file=plot)


def _tests(rivals: tuple["Result", ...]) -> list[dict[Any, Any]]:
    if len(rivals) == 1:
        return []
    from wordjury.evaluation import compare_models

    return compare_models(rivals).to_dict("records")
