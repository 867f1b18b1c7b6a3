from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path
from typing import Any

from wordjury_base import commands


class Command(commands.Command):
    help = "Redo a paper's tables and figures, on open data or on your own, as an HTML report."
    example = "wordjury replicate kasahara --corpus novels/ -o kasahara"

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="paper", required=True, metavar="PAPER")
        for paper, (summary, declare) in _PAPERS.items():
            example = f"wordjury replicate {paper} --corpus novels/ -o {paper}"
            action = commands.add_action(actions, paper, summary, example)
            declare(action)
            action.add_argument(
                "--tokenised", action="store_true", help="split text at spaces only"
            )
            commands.add_reading_options(action)
            commands.note_keywords(action)
            action.add_argument("-o", "--output", required=True, metavar="FOLDER", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        from wordjury.builders.terminal import progress_bar
        from wordjury.replication.findings import findings_table
        from wordjury.replication.report import write_report

        paper, folder = options["paper"], Path(options["output"])
        replicate = getattr(import_module(f"wordjury.replication.{paper}"), f"replicate_{paper}")
        given = {
            name: one for name, one in commands.keywords_of(options).items() if one is not None
        }
        folder.mkdir(parents=True, exist_ok=True)
        with progress_bar() as progress:
            report = replicate(progress=progress, **given)
            page = write_report(report, folder)
        self.warn(report.notes)
        lines = [
            "{}\n    {}".format(
                finding.claim,
                "; ".join(f"{trial}: {one.verdict}" for trial, one in finding.outcomes.items()),
            )
            for finding in report.findings
        ]
        result = {
            "report": str(page),
            "findings": findings_table(report.findings).to_dict("records"),
        }
        self.report(result, "\n".join([*lines, "", f"Wrote {page}."]))


def _kasahara(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--dictionary", metavar="FILE", help="a table of word, definition, or a wordnet (wordnet)")
    add("--thesaurus", metavar="FILE", help="a table of word, class, or Roget's text (roget)")
    add("--gold", metavar="FILE", help="a synonym standard (swords)")
    add("--corpus", nargs="+", metavar="FILE", help="text; without it, corpus models are left out")
    add("--norms", metavar="FILE", help="familiarity ratings for Table 3, such as glasgow")
    add("--min-familiarity", type=float, metavar="X", help="familiar is above this (5)")
    add("--frequent", type=int, metavar="N", help="the words that the frequency filter keeps")
    add("--word", help="the stimulus of Tables 4 and 5")


def _toth(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--ratings", metavar="FILE", help="a similarity standard, in place of the Hungarian panel")
    add(
        "--corpus", nargs="+", metavar="FILE", help="text in the panel's language, for the diagrams"
    )
    add("--wordnet", metavar="PATH", help="a folder or zip (wordnet)")
    add("--english-corpus", nargs="+", metavar="FILE", help="for Resnik's counts, else WordNet's")


_PAPERS = {
    "kasahara": ("Kasahara, Kato and Manning: Tables 2 to 5, Figure 1 and section 4.1", _kasahara),
    "toth": ("Tóth: the panels' correlations, Diagrams 1 and 2, and WordNet's measures", _toth),
}
