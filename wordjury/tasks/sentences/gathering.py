"""The sentences that count, by the word that they were written for."""

import pandas as pd

from wordjury.codes import commonest_spelling, respelt
from wordjury.items import Shape
from wordjury.tasks import judgments
from wordjury.tasks.base import Analysis
from wordjury.words import tidy


def gather(frame: pd.DataFrame, shape: Shape, language: str | None) -> Analysis:
    """A word that was shown in several contexts is one word here, as it is in a model."""
    rows = judgments.counted(frame)
    codes = judgments.judged_items(rows.drop(columns="context", errors="ignore"), shape, language)
    rows = rows.assign(
        word=commonest_spelling(codes, rows["word"])[codes],
        sentence=respelt(rows["sentence"].fillna(""), tidy),
    )
    written = rows[rows["sentence"] != ""]
    words = (
        written.groupby("word")
        .agg(sentences=("sentence", "size"), writers=("participant", "nunique"))
        .reindex(pd.Index(sorted(rows["word"].unique()), name="word"), fill_value=0)
        .reset_index()
    )
    # Sorted, so that the order does not tell which sentences are one person's.
    columns = [*shape.columns(rows), "sentence"]
    table = written[columns].sort_values(columns, ignore_index=True)
    counts = [count for count in words["sentences"].tolist() if count]
    statistics = {
        "words": len(counts),
        "participants": written["participant"].nunique(),
        "sentences": len(table),
        "fewest": min(counts, default=0),
        "most": max(counts, default=0),
    }
    notes = judgments.case_notes(words, shape)
    if unused := len(words) - len(counts):
        notes.append(f"nobody wrote a sentence for {unused:,} of the {len(words):,} words")
    return Analysis({"table": table, "sentences": table, "words": words}, statistics, tuple(notes))
