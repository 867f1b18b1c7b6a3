"""The table as plain text, Markdown or LaTeX. Each says what its figures and marks mean."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import ascii_lowercase
from textwrap import fill
from unicodedata import east_asian_width

from wordjury.errors import InputError
from wordjury.scoreboard.table import Cell, ScoreTable
from wordjury.standards.wording import LANGUAGE_MODEL, number
from wordjury.stats import LEVEL
from wordjury.stats.ranks import GAINS_FROM_GAPS, LESS_COVERAGE
from wordjury.tables.write.latex import latex_text
from wordjury.tables.write.writer import write_table, write_text
from wordjury.words import tidy

_SPREADSHEETS = (".csv", ".tsv", ".xlsx")
_PAGE_WIDTH = 78  # Characters of \footnotesize across the narrowest of LaTeX's standard pages.
_GAP = 2
_MEANINGS = {
    "fitted": "the model was tuned on this standard",
    "simulated": "it rests on simulated responses",
    "contributed": "the model's words were put to this standard's vote",
    "ignores context": "the model was given the words without their sentences",
    "short list": "it chose among the standard's words and common ones, not a whole vocabulary",
    LANGUAGE_MODEL: "it was asked as a participant would be",
    GAINS_FROM_GAPS: "it leads a fuller model only by lacking words",
    LESS_COVERAGE: "it is not shown to be worse than the best on what both have",
}


@dataclass(frozen=True)
class _Shown:
    """A cell's parts, before any format's own signs."""

    text: str
    coverage: str = ""
    letters: str = ""
    best: bool = False


_Row = list[_Shown]


class _Layout:
    """Rows of text, each starting with its label: the headings, the models and the people."""

    def __init__(self, table: ScoreTable) -> None:
        self.table = table
        self.cells = [cell for column in table.columns for cell in column.cells if cell]
        marks = dict.fromkeys(mark for cell in self.cells for mark in cell.marks)
        self.letters = dict(zip(marks, ascii_lowercase, strict=False))
        self.headings = [
            _plain(["Model", *(column.name for column in table.columns)]),
            _plain(["", *(column.type.ranking.short for column in table.columns)]),
        ]
        self.models = [
            [_Shown(tidy(model)), *(self._shown(column.cells[place]) for column in table.columns)]
            for place, model in enumerate(table.models)
        ]
        self.people = [_plain([label, *map(number, row)]) for label, row in table.people.items()]

    def _shown(self, cell: Cell | None) -> _Shown:
        if cell is None or not cell.applicable:
            return _Shown("n/a" if cell else number(None))
        # Rounded down, so that only a whole standard is 100%.
        coverage = f"({math.floor(100 * cell.coverage + 1e-9)}%)" if cell.coverage < 1 else ""
        letters = "".join(sorted(self.letters[mark] for mark in cell.marks))
        return _Shown(number(cell.score), coverage, letters, cell.best)

    def stacked(self) -> list[_Row]:
        """The models' rows with the coverage under each score, which is narrower."""
        rows = []
        for row in self.models:
            rows.append([replace(cell, coverage="") for cell in row])
            rows.append([_Shown("", cell.coverage) for cell in row])
        return rows

    def blocks(self, models: list[_Row], width: int) -> Iterator[list[list[_Row]]]:
        """The three groups of rows, for as many standards at a time as fit side by side."""
        groups = [self.headings, models, self.people]
        labels, *widths = _widths([row for group in groups for row in group])
        runs: list[list[int]] = []
        used = width
        for place, own in enumerate(widths, 1):
            if not runs or used + _GAP + own > width:
                runs.append([0])
                used = labels
            runs[-1].append(place)
            used += _GAP + own
        for run in runs:
            head, body, people = ([[row[n] for n in run] for row in rows] for rows in groups)
            body = [row for row in body if any(map(_text_cell, row))]
            people = [row for row in people if {one.text for one in row[1:]} != {number(None)}]
            yield [rows for rows in (head, body, people) if rows]

    def legend(self, best: str) -> str:
        named = "; ".join(dict.fromkeys(column.type.ranking.label for column in self.table.columns))
        sentences = [
            f"Measures: {named}. Every item counts, and what a model lacks earns chance. "
            "In brackets is the proportion of items that it covers, unless that is all."
        ]
        if any(cell.best for cell in self.cells):
            sentences.append(
                f"{best} marks the best score, and those that a paired test with Holm's "
                f"correction cannot tell from it at p < {LEVEL}."
            )
        for mark, letter in self.letters.items():
            meaning = f" ({_MEANINGS[mark]})" if mark in _MEANINGS else ""
            sentences.append(f"{letter}: {mark}{meaning}.")
        if not all(cell.applicable for cell in self.cells):
            sentences.append("n/a: the model cannot do this task.")
        return " ".join(sentences)


def as_text(table: ScoreTable, width: int = 100) -> str:
    layout, parts = _Layout(table), []
    for groups in layout.blocks(layout.models, width):
        widths = _widths([row for group in groups for row in group])
        rule = "-" * (sum(widths) + _GAP * (len(widths) - 1))
        lines = ["\n".join(_text_line(row, widths) for row in group) for group in groups]
        parts.append(f"\n{rule}\n".join(lines))
    return "\n\n".join([*parts, fill(layout.legend("*"), min(width, 100))]) + "\n"


def as_markdown(table: ScoreTable) -> str:
    layout = _Layout(table)
    label, *names = (_markdown_text(one.text) for one in layout.headings[0])
    measures = (column.type.ranking.label for column in table.columns)
    rows = [
        [label, *(f"{name} ({measure})" for name, measure in zip(names, measures, strict=True))],
        [":--", *["--:"] * len(names)],
        *(list(map(_markdown_cell, row)) for row in (*layout.models, *layout.people)),
    ]
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([*lines, "", _markdown_text(layout.legend("Bold"))]) + "\n"


def as_latex(table: ScoreTable) -> str:
    """A `table` with its caption, to `\\input` in a document that loads booktabs."""
    layout = _Layout(table)
    tabulars = map(_tabular, layout.blocks(layout.stacked(), _PAGE_WIDTH))
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        "\n\\par\\smallskip\n".join(tabulars),
        rf"\caption{{{latex_text(layout.legend('Bold'))}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


WRITERS = {".tex": as_latex, ".md": as_markdown, ".txt": as_text}


def check_ending(path: Path) -> None:
    endings = [*_SPREADSHEETS, *WRITERS]
    if path.suffix.lower() not in endings:
        raise InputError(f"a table's name must end in one of {', '.join(endings)}", file=path)


def write_scores(table: ScoreTable, path: Path) -> None:
    """In the format that the name ends in."""
    check_ending(path)
    if write := WRITERS.get(path.suffix.lower()):
        write_text(write(table), path)
    else:
        write_table(table.to_frame(), path)


def _plain(texts: Iterable[str]) -> _Row:
    return [_Shown(tidy(text)) for text in texts]


def _text_cell(cell: _Shown) -> str:
    star = "*" if cell.best else ""
    return " ".join(filter(None, [cell.text + star, cell.coverage, cell.letters]))


def _text_line(row: _Row, widths: Sequence[int]) -> str:
    texts = map(_text_cell, row)
    padded = (
        text + " " * (width - _width(text)) for text, width in zip(texts, widths, strict=True)
    )
    return (" " * _GAP).join(padded).rstrip()


def _widths(rows: Sequence[_Row]) -> list[int]:
    return [max(_width(_text_cell(cell)) for cell in column) for column in zip(*rows, strict=True)]


def _width(text: str) -> int:
    return sum(2 if east_asian_width(sign) in ("W", "F") else 1 for sign in text)


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)


def _markdown_cell(cell: _Shown) -> str:
    text = _markdown_text(cell.text)
    return " ".join(
        filter(None, [f"**{text}**" if cell.best else text, cell.coverage, cell.letters])
    )


def _tabular(groups: list[list[_Row]]) -> str:
    body = "\n\\midrule\n".join(
        "\n".join(" & ".join(map(_latex_cell, row)) + r" \\" for row in group) for group in groups
    )
    columns = "l" * len(groups[0][0])
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", body, r"\bottomrule", r"\end{tabular}"]
    )


def _latex_cell(cell: _Shown) -> str:
    text = re.sub(r"^-(?=\d)", "$-$", latex_text(cell.text)).replace("–", "--")
    if cell.best:
        text = rf"\textbf{{{text}}}"
    if cell.letters:
        text += rf"\textsuperscript{{{cell.letters}}}"
    return text + (rf"{{\scriptsize {latex_text(cell.coverage)}}}" if cell.coverage else "")
