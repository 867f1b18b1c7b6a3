"""A retrieval's run and its gold words in trec_eval's formats."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from wordjury.errors import InputError
from wordjury.items import STIMULUS
from wordjury.scoreboard.table import numbered
from wordjury.spaces.vocabulary import word_keys
from wordjury.standards.result import Result
from wordjury.standards.synonyms.gold import decided
from wordjury.words import normalise


def trec_run(result: Result) -> str:
    """The retrieved lists. A word's score is its place from the end, since trec_eval would
    break ties in the real scores its own way."""
    lists = result.retrieved
    if lists is None:
        raise InputError("a TREC run needs a synonym standard, scored with a depth")
    last, [tag] = lists["rank"].max(), _names([result.model or "wordjury"])
    lines = zip(_queries(lists), _names(lists["word"]), lists["rank"], strict=True)
    return "".join(f"{q} Q0 {word} {rank} {last + 1 - rank} {tag}\n" for q, word, rank in lines)


def trec_qrels(result: Result) -> str:
    """The gold words that Eval1 counts: those that the model is able to retrieve."""
    if result.ranks is None:
        raise InputError("TREC judgments need a synonym standard")
    gold = result.ranks[result.ranks["counted"]]
    if "strength" in gold:
        return strength_qrels(gold.assign(response=gold["candidate"]))
    lines = zip(_queries(gold), _names(gold["candidate"]), strict=True)
    return "".join(f"{stimulus} 0 {word} 1\n" for stimulus, word in lines)


def verdict_qrels(verdicts: pd.DataFrame) -> str:
    """A standard's own judgments: 1 for an accepted candidate and 0 for a rejected one."""
    voted = decided(verdicts)
    # Spellings that differ in letter case have one name, which is relevant if any was accepted.
    accepted = voted["verdict"] == "accepted"
    names = pd.DataFrame({"query": _queries(voted), "word": _names(voted["candidate"])})
    judged = names.assign(yes=accepted.to_numpy(dtype=int)).groupby([*names], sort=False).max()
    rows = judged.reset_index().itertuples()
    return "".join(f"{row.query} 0 {row.word} {row.yes}\n" for row in rows)


def strength_qrels(table: pd.DataFrame) -> str:
    """Each response's strength in thousandths, since trec_eval takes only whole gains."""
    names = pd.DataFrame({"query": _queries(table), "word": _names(table["response"])})
    gains = names.assign(gain=table["strength"].to_numpy()).groupby([*names], sort=False).sum()
    whole = (1000 * gains / max(gains["gain"].max(), 1)).round().clip(lower=1).astype(int)
    return "".join(
        f"{row.query} 0 {row.word} {row.gain}\n" for row in whole.reset_index().itertuples()
    )


def _queries(rows: pd.DataFrame) -> list[str]:
    """A stimulus keeps its letter case. In a context it gets the start of its key too."""
    stimuli = rows.reindex(columns=["stimulus", "context"], fill_value="").fillna("")
    pairs = list(zip(stimuli["stimulus"].tolist(), stimuli["context"].tolist(), strict=True))
    names = {}
    for word, context in set(pairs):
        name = normalise(word).replace(" ", "_")
        if context:
            name += "#" + STIMULUS.key({"stimulus": word, "context": context})[:8]
        names[word, context] = name
    return [names[pair] for pair in pairs]


def _names(words: Iterable[str]) -> list[str]:
    return [re.sub(r"\s", "_", key) or "_" for key in word_keys(list(words))]


def write_trec(results: Iterable[Result], folder: Path) -> None:
    """`MODEL.STANDARD.run` and `.qrels` for each result with lists. Namesakes get numbers."""
    folder.mkdir(parents=True, exist_ok=True)
    listed = [result for result in results if result.retrieved is not None]
    stems = [re.sub(r"[^\w.-]", "_", f"{one.model}.{one.standard}").lstrip(".") for one in listed]
    for result, stem in zip(listed, numbered(stems), strict=True):
        for ending, text in (("run", trec_run), ("qrels", trec_qrels)):
            (folder / f"{stem}.{ending}").write_bytes(text(result).encode())
