"""Recall becomes association strengths, and responses that hold nothing but the published words."""

import pandas as pd

from wordjury.codes import first_rows, joint_codes
from wordjury.tasks.recall.curation import Curation
from wordjury.tasks.recall.pool import FIGURE_COLUMNS, RecallPool, stimulus_names
from wordjury.words import fold, normalise, split_responses


def strengths(pool: RecallPool) -> pd.DataFrame:
    """Each response with the share of its stimulus's people who gave it."""
    table = pool.table.drop(columns=["people", "strength", "response"], errors="ignore")
    met = stimulus_names(table).map(pool.stimuli.set_index("stimulus")["people"]).astype(int)
    words = table[["stimulus"]].assign(response=table["candidate"])
    words = words.assign(strength=(table["count"] / met).round(6), count=table["count"], people=met)
    return words.join(table.drop(columns=["stimulus", "candidate", *FIGURE_COLUMNS]))


def publishable(
    frame: pd.DataFrame, table: pd.DataFrame, curation: Curation, language: str | None
) -> pd.DataFrame:
    """The responses, a word a row, each as it stands in the `table` of strengths or else empty.

    So nothing that was rejected, rare, unfinished or never looked at is in them, and they give
    the same strengths with no curation.
    """
    words = table["response"].tolist()
    names = map(normalise, stimulus_names(table).tolist())
    published = {(name, fold(word)): word for name, word in zip(names, words, strict=True)}

    def shown(name: str, text: str) -> list[str]:
        keys = [(normalise(name), fold(word)) for word in split_responses(text, language)]
        counted_as = [(key[0], fold(curation.target(key) or key[1])) for key in keys]
        return [published.get(key, "") for key in counted_as] or [""]

    said = pd.DataFrame({"name": stimulus_names(frame), "text": frame["response"].fillna("")})
    codes = joint_codes(pd.factorize(said["name"])[0], pd.factorize(said["text"])[0])
    distinct = said.iloc[first_rows(codes)]
    found = pd.Series(map(shown, distinct["name"].tolist(), distinct["text"].tolist()))
    by_row = found.iloc[codes].reset_index(drop=True).explode()
    rows = frame.iloc[by_row.index].assign(response=by_row.to_numpy())
    return rows.drop(columns="unfinished", errors="ignore").reset_index(drop=True)
