"""Miller and Charles's substitutability: how often one word is accepted in another's sentences."""

from collections.abc import Iterator

import pandas as pd

from wordjury.codes import Codes, first_rows, item_codes
from wordjury.items import PAIR
from wordjury.stats.alpha import binary_alpha
from wordjury.tasks.base import Analysis
from wordjury.tasks.prose import counted
from wordjury.tasks.record import Record
from wordjury.tasks.votes.ballots import Ballots


def acceptance_rates(ballots: Ballots) -> Analysis:
    """A pair's score is the share of yes among all its votes, in both words' sentences."""
    counts = ballots.counts[ballots.counts["votes"] > 0].reset_index(drop=True)
    ordered = counts["stimulus"] <= counts["candidate"]
    words = pd.DataFrame(
        {
            "word1": counts["stimulus"].where(ordered, counts["candidate"]),
            "word2": counts["candidate"].where(ordered, counts["stimulus"]),
        }
    )
    pairs = item_codes(words, PAIR)
    sums = counts.groupby(pairs)[["yes", "votes"]].sum()
    table = words.iloc[first_rows(pairs)].reset_index(drop=True)
    table = table.assign(
        score=sums["yes"] / sums["votes"],
        in_first=_rates(counts[ordered], pairs[ordered]),
        in_second=_rates(counts[~ordered], pairs[~ordered]),
        sentences=counts.groupby(pairs).size(),
        votes=sums["votes"],
    )
    table = table.round(6).sort_values(["word1", "word2"], ignore_index=True)
    statistics = {
        "pairs": len(table),
        "sentences": len(counts),
        "voters": ballots.voter_count,
        "votes": int(counts["votes"].sum()),
        "alpha": binary_alpha(counts["yes"], counts["votes"]),
        "simulated": ballots.simulated,
    }
    notes = ballots.notes
    if one_way := int(table[["in_first", "in_second"]].isna().any(axis=1).sum()):
        notes += (f"pairs that were tried in the sentences of only one word: {one_way:,}",)
    return Analysis({"table": table}, statistics, notes)


def _rates(counts: pd.DataFrame, pairs: Codes) -> pd.Series:
    sums = counts.groupby(pairs)[["yes", "votes"]].sum()
    return sums["yes"] / sums["votes"]


def sentences(record: Record) -> Iterator[str]:
    found = record.statistics
    yield (
        f"For {counted(found['pairs'], 'pair')} of words, one was put in the other's place in "
        f"{counted(found['sentences'], 'sentence')} in all, which received "
        f"{counted(found['votes'], 'vote')} from {counted(found['voters'], 'voter')}. A pair's "
        "score is the proportion of yes among its votes (Miller and Charles, 1991)."
    )
    if record.kept_out:
        yield "Those recognised as having written the sentences were kept out of the vote."
    if found["alpha"] is not None:
        yield f"Krippendorff's alpha (yes against not yes) was {found['alpha']:.2f}."
