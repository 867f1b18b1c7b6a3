"""A study's wording as a table for a translator, and the filled-in table read again."""

from typing import TYPE_CHECKING, Any

from survey.models import Study
from survey.models.wording import wording_language
from survey.wording.editing import TEXTS, change_wording, problem_with, tidied
from survey.wording.sentences import lines_of
from wordjury.errors import InputError
from wordjury.fields import Field, Layout

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.tables.read.reader import Source, Table

COLUMNS = ["screen", "english", "standard", "wording"]
_LAYOUT = Layout(
    "wording",
    "a study’s wording",
    (Field("english", "text", blank="skip"), Field("wording", "text", "translation", blank="keep")),
)


def wording_rows(study: Study) -> list[dict[str, str]]:
    rows = [("own texts", key, "", getattr(study, name)) for key, name in TEXTS.items()]
    rows += [(line.screen, line.key, line.standard, line.own) for line in lines_of(study)]
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def wording_table(study: Study) -> "DataFrame":
    """The longer texts are there to translate: an old table must not bring back an old consent."""
    from pandas import DataFrame

    table = DataFrame(wording_rows(study))
    longer = table["english"].isin(TEXTS)
    table.loc[longer, "standard"] = table.loc[longer, "wording"]
    table.loc[longer, "wording"] = ""
    return table


def load_wording(
    study: Study, source: "Source", user: Any, encoding: str | None = None
) -> list[str]:
    """Save what is filled in, and leave the rest as it is. Returns notes for the researcher."""
    from wordjury.tables import read_table

    table = read_table(source, _LAYOUT, language=wording_language(study), encoding=encoding)
    texts, unknown = _filled(study, table)
    if not texts:
        cause = "it words none of this study’s sentences: fill in “wording” beside their “english”"
        raise InputError(cause, file=table.name)
    change_wording(study, texts, user)
    notes = list(table.notes)
    if unknown:
        notes.append(
            f"{table.name}: left out {len(unknown)} whose English is not on this study’s pages, "
            f"from line {unknown[0]} on"
        )
    return notes


def _filled(study: Study, table: "Table") -> tuple[dict[str, str], list[int]]:
    """The texts by their keys, and the lines of sentences that the study does not have."""
    sentences = {line.key: line.sentence for line in lines_of(study)}
    texts: dict[str, str] = {}
    unknown = []
    for line, key, text in table.frame[["english", "wording"]].fillna("").itertuples():
        if not text:
            continue
        if key not in sentences and key not in TEXTS:
            unknown.append(line)
            continue
        problem = problem_with(sentences[key], tidied(text)) if key in sentences else ""
        if texts.setdefault(key, text) != text:
            problem = "an earlier line words this sentence differently"
        if problem:
            raise InputError(problem, file=table.name, line=line)
    return texts, unknown
