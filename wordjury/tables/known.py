"""The layouts that other people publish and export, each as a short declaration."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow.compute as pc

from wordjury.errors import InputError
from wordjury.fields import Kinds, Layout
from wordjury.reading import Reading
from wordjury.tables import layouts
from wordjury.tables.read import names, reshaping
from wordjury.tables.read.columns import Cells, Headed
from wordjury.tables.read.grid import Column, Row, line_list
from wordjury.tables.read.header import Start


@dataclass(frozen=True)
class Skip:
    """The rows that do not count: those whose cell in `column` matches `pattern`."""

    column: str
    pattern: str
    why: str = ""  # Without a reason there is no note.


class OtherKind(NamedTuple):
    """What it can also be read as, if the user chooses these columns."""

    kind: Layout
    columns: Mapping[str, str]


@dataclass(frozen=True)
class Known:
    name: str
    title: str = ""  # For a list to choose from. One that is only recognised has none.

    # What identifies it.
    header: str = ""  # Patterns that each match one header, written without case or punctuation.
    row: str = ""  # A pattern that a whole row matches, with tabs between its cells.
    distinctive: bool = True  # No row of items could match, so a row that does is the header.

    # What its columns are.
    kind: Layout | None = None  # If it can be only one kind of table.
    headers: str = ""  # For a file that has none.
    columns: Mapping[str, str] = field(default_factory=dict)  # Each field's header.
    keeps_titles: bool = False  # What looks like a title above its rows is a row of its own.
    raters: str = ""
    people: bool = True  # Whether each of those columns is one person throughout.
    ragged: bool = False  # Rows run on past the last header.
    prefix: str = ""  # A pattern for what it puts before the researcher's own headers.
    aside: str = ""  # A pattern for the headers of its own book-keeping.
    answers: str = ".*"  # A pattern for the headers that answers can have.

    # What its cells mean.
    missing: tuple[str, ...] = ()
    skip: tuple[Skip, ...] = ()
    trials_only: bool = False  # A row without the words is no trial.
    rewrite: tuple[str, str] | None = None  # A pattern in cells, and what replaces it.
    list_signs: str = ""  # A pattern for what separates the words of a list in a cell.
    reshape: Callable[[Cells, Kinds, Reading], Cells] | None = None
    has_uses: bool = False
    otherwise: OtherKind | None = None

    def identifies(self, row: Row) -> bool:
        keys = [names.key(cell) for cell in row.cells]
        named = all(any(re.fullmatch(one, key) for key in keys) for one in self.header.split())
        if named and self.row:
            return bool(re.fullmatch(self.row, "\t".join(row.filled), re.DOTALL))
        return named and bool(self.header)

    def apply(self, cells: Cells, kinds: Kinds, reading: Reading) -> Cells:
        for skip in self.skip:
            cells = _without(cells, skip)
        cells = replace(cells, columns=[self._declared(column) for column in cells.columns])
        return self.reshape(cells, kinds, reading) if self.reshape else cells

    def _declared(self, column: Headed) -> Headed:
        cells, spellings = column.cells, (column.header, column.key)
        if self.rewrite:
            cells = Column(pc.replace_substring_regex(cells.texts, *self.rewrite), cells.codes)
        return replace(
            column,
            header=re.sub(f"^(?:{self.prefix})", "", column.header),
            cells=cells,
            aside=any(re.fullmatch(self.aside, one, re.IGNORECASE) for one in spellings if one),
            may_answer=bool(re.fullmatch(self.answers, column.header, re.IGNORECASE | re.DOTALL)),
        )


def _without(cells: Cells, skip: Skip) -> Cells:
    if not (column := cells.find(skip.column)):
        return cells
    pattern = f"(?is)^(?:{skip.pattern})$"
    rows = column.cells.where(pc.match_substring_regex(column.cells.texts, pattern))
    if rows.all():
        raise InputError("none of the rows counts" + (f": {skip.why}" if skip.why else ""))
    if rows.any() and skip.why:
        cells.notes.append(f"{line_list(cells.lines[rows])}: left out, since {skip.why}")
    return cells.take(~rows) if rows.any() else cells


PLAIN = Known("plain")
_PAIR = r"(?>[^\t]*\S [-–—] \S[^\t]*|[^\W\d_]+-[^\W\d_]+)"
_TOTALS = Skip("column 1", "(total|sum|mean|average|median|sd):?", "it sums up the other rows")

KNOWN = (
    Known(
        "qualtrics",
        "Qualtrics",
        header="startdate responseid",
        aside=r"(start|end|recorded)date|status|ipaddress|progress|duration.*|finished|recipient.*"
        r"|external.*|location.*|distributionchannel|userlanguage|q_.*|.*_do(_.*)?"
        r"|.*_(first click|last click|page submit|click count)",
        missing=("-99",),
        skip=(
            Skip("ResponseId", r'\{"ImportId".*'),
            Skip("Status", "1|2|8|9|12|17|.*(preview|test|spam)", "it is a preview, test or spam"),
        ),
        reshape=reshaping.captioned_person_rows,
    ),
    Known(
        "mturk",
        "MTurk batch results",
        header="workerid assignmentstatus",
        prefix=r"Input\.|Answer\.",
        aside=r"hit.*|title|description|keywords|reward|.*time|.*inseconds|.*assignment.*"
        r"|requester.*|expiration|numberofsimilarhits|.*approvalrate|approve|reject",
        answers=r"(?!Input\.).*",
        skip=(Skip("AssignmentStatus", "rejected", "the work was rejected"),),
        reshape=reshaping.numbered_items,
    ),
    Known(
        "jspsych",
        "jsPsych",
        header="trialtype trialindex",
        aside=r"trial_.*|internal_node_id|plugin_version|slider_start|success|timeout|failed_.*"
        r"|view_history|question_order|stimulus",  # Its `stimulus` is the HTML of any page.
        missing=("null",),
        trials_only=True,
        rewrite=(r'^\{"[^"]*":"?([^"\\]*)"?\}$', r"\1"),  # A survey's only answer.
    ),
    Known(
        "psychopy",
        "PsychoPy",
        header=".*this(rep|trial)?n framerate|psychopyversion",
        aside=r"(.*\.)?this.*|.*\.(started|stopped|rt|corr|duration|ran|order)|framerate|session"
        r"|expname|expstart|expversion|psychopyversion|os",
        missing=("None",),
        trials_only=True,
    ),
    Known(
        "swow",
        "Small World of Words",
        header="cue r1|rpos r2|rpos r3|rpos",
        missing=("No more responses", "Unknown word", "NA"),
    ),
    Known(
        "usf",  # The University of South Florida's free association norms.
        header="cue target fsg",
        kind=layouts.ASSOCIATIONS,
        columns={"candidate": "TARGET", "response": "TARGET", "word1": "CUE", "word2": "TARGET"},
        skip=(Skip("CUE", "</?[a-z]+>"),),
        otherwise=OtherKind(layouts.SYNONYMS, {"synonym": "TARGET"}),
    ),
    Known(
        "durel",
        "DURel’s judgments",
        header="identifier1 identifier2 annotator judgment",
        kind=layouts.RATINGS,
        missing=("0",),  # Cannot decide.
        reshape=reshaping.with_uses,
        has_uses=True,
    ),
    Known(
        "durel-uses",
        header="identifier context indexestargettoken",
        kind=Layout("uses", "DURel's uses (which go with its judgments, as --uses)", ()),
    ),
    Known(
        "scws",
        "SCWS",
        row=r"[^\t]+(\t[^\t]+\t[a-z]){2}(?>\t[^\t]*<b>[^\t]*){2}(\t[^\t]+){11}",
        headers="id word1 pos1 word2 pos2 context1 context2 mean",
        raters="9:",
        people=False,
        rewrite=("<b> *(.*?) *</b>", r"**\1**"),
    ),
    Known(
        "cosimlex",
        "CoSimLex",
        header="word1 word2 context1 context2 sim1 sim2",
        kind=layouts.SIMILARITY,
        rewrite=("<strong> *(.*?) *</strong>", r"**\1**"),
        reshape=reshaping.stacked(context="context", sim="score", stdev="sd"),
    ),
    Known("two-uses", header="word|lemma|target context1 context2", reshape=reshaping.two_uses),
    Known(
        "hyperlex",
        "HyperLex",
        header="word1 word2 avgscore std scores",
        columns={"score": "AVG_SCORE"},
        raters="SCORES:",
        people=False,
        ragged=True,
    ),
    Known(
        "semeval-maxdiff",
        header="(item|pair|word|option)1 (item|pair|word|option)4 best(item)?|most(illustrative)? "
        "worst(item)?|least(illustrative)?",
        kind=layouts.BESTWORST,
    ),
    Known(
        "google-analogies",
        "Analogies in sections",
        row=r":([\t ][^\t\d][^\t]*+)+",
        kind=layouts.ANALOGIES,
        headers="a b c d",
        keeps_titles=True,
        reshape=reshaping.in_sections,
    ),
    Known(
        "simverb",
        "SimVerb",
        row=r"[^\t]+\t[^\t]+\tV\t[\d.]+\t(SYNONYMS|ANTONYMS|COHYPONYMS|HYPER/HYPONYMS|NONE)",
        headers="word1 word2 pos score relation",
    ),
    Known("slash-list", "Synonyms between slashes", kind=layouts.SYNONYMS, list_signs="/"),
    Known(
        "google-forms",
        "Google Forms",
        header="timestamp",
        row=rf".*\t([^\t\[]*\[[^\t]+\]|{_PAIR})(\t.*)?",
        aside="timestamp|e-?mail.*|username|(total )?score",
        skip=(_TOTALS,),
        reshape=reshaping.person_rows,
    ),
    Known(
        "person-rows",
        "One person a row",
        row=rf"([^\t]*\t){{0,30}}({_PAIR}\t){{2}}{_PAIR}(\t.*)?",
        skip=(_TOTALS,),
        reshape=reshaping.person_rows,
    ),
    Known(
        "pair-cells",
        "Both words in one cell",
        header="(word)?pairs?",
        distinctive=False,
        reshape=reshaping.split_pairs,
    ),
    PLAIN,
)


def recognise(rows: list[Row], start: Start, name: str | None) -> tuple[Known, Row | None]:
    """The layout that is named or that a first row identifies, and that row if it is a header."""
    above = [row for row in rows if row.line < start.line]
    first = [] if start.headers else [row for row in rows if row.line == start.line]
    named = [one for one in KNOWN if one.name == name]
    for known in named or KNOWN:
        for row in above + first if known.distinctive else above:
            if known.identifies(row):
                return known, None if known.headers else row
    return (named[0] if named else PLAIN), None
