"""Which votes make up each pair's panel."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wordjury.codes import (
    Codes,
    commonest_spelling,
    first_rows,
    joint_codes,
    occurrence,
    word_codes,
)
from wordjury.errors import InputError
from wordjury.items import CANDIDATE, STIMULUS
from wordjury.tables.read.grid import line_list
from wordjury.tasks import judgments
from wordjury.tasks.base import Analysis
from wordjury.tasks.prose import counted, were
from wordjury.tasks.votes.dawid_skene import NO, UNSURE, YES, dawid_skene
from wordjury.tasks.votes.rules import RULE_COLUMNS, commonest, with_rules
from wordjury.tasks.votes.task import TASK
from wordjury.tasks.votes.verdicts import PAIR_COLUMNS, judge_counts

Retests = NDArray[np.bool_]  # For each pair that a person met again, whether they kept their vote.


@dataclass(frozen=True)
class Ballots:
    """The votes of each pair's panel, in order of arrival, and one row of `counts` a pair."""

    counts: pd.DataFrame
    pairs: Codes
    voters: Codes
    votes: Codes
    simulated: bool
    notes: tuple[str, ...]
    retests: Retests
    uneven: bool  # No panel was stated, and the pairs have different numbers of votes.

    @property
    def voter_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.voters)))


def judge_ballots(ballots: Ballots, method: str = "majority") -> Analysis:
    counts = ballots.counts
    if method == "dawid-skene":
        voted, pairs = pd.factorize(ballots.pairs)
        chances = dawid_skene(voted, ballots.voters, ballots.votes)
        counts = counts.assign(probability=pd.Series(chances, pairs))
    result = judge_counts(counts, method)
    statistics = result.statistics | {"voters": ballots.voter_count, "simulated": ballots.simulated}
    if len(ballots.retests):
        statistics |= {
            "retests": len(ballots.retests),
            "retest_same": float(ballots.retests.mean()),
        }
    notes = ballots.notes
    if ballots.uneven:
        statistics["uneven"] = True
        if undecided := statistics["undecided"]:
            notes += (
                f"{counted(undecided, 'pair')} with fewer than the usual {statistics['panel']} "
                f"votes {were(undecided)} left undecided, since the missing votes could change "
                "the verdict; to decide on fewer votes, state a smaller panel (--panel)",
            )
    return Analysis(result.tables, statistics, notes)


def read_ballots(
    frame: pd.DataFrame,
    *,
    panel: int | None = None,
    threshold: float | None = None,
    language: str | None = None,
) -> Ballots:
    """From `participant, stimulus, candidate, vote`, one vote a row, in order of arrival.

    Each person's last vote counts, from the first people to arrive. The panel is the argument,
    else the `panel` column; without either, every vote counts. The threshold is the argument,
    else the `threshold` column, else a half.
    """
    asked = judgments.in_earnest(frame)
    stimuli = judgments.judged_items(asked, STIMULUS, language)
    every_pair = joint_codes(stimuli, judgments.judged_items(asked, CANDIDATE, language))
    rows, pairs = judgments.counted(asked), every_pair[judgments.flag(asked, "counted", True)]
    if rows.empty:
        raise InputError("there are no votes that count")
    voters = pd.factorize(rows["participant"])[0]
    kept, votes, retests = _last_votes(pairs, voters, _vote_codes(rows["vote"]))
    notes = []
    if len(kept) < len(rows):
        again = line_list(rows.index.delete(kept))
        notes.append(f"{again}: the same person had voted on the pair before; the last vote counts")
    sizes = np.bincount(pairs[kept], minlength=every_pair.max() + 1)
    counts = _pair_rows(asked, stimuli, every_pair).assign(votes=sizes)
    uneven = bool(panel is None and counts["panel"].isna().all() and np.ptp(sizes[sizes > 0]))
    counts = _under_rules(counts, panel, threshold)
    notes += judgments.case_notes(counts, CANDIDATE)
    panels = counts["panel"].to_numpy()
    if surplus := (sizes - panels).clip(0).sum():
        notes.append(
            f"{surplus:,} votes came after their pair's panel of "
            f"{commonest(counts['panel'])} was full, and were left out"
        )
        kept = kept[occurrence(pairs[kept]) < panels[pairs[kept]]]
    cast = np.bincount(3 * pairs[kept] + votes[kept], minlength=3 * len(counts)).reshape(-1, 3)
    counts = counts.assign(
        yes=cast[:, YES], no=cast[:, NO], unsure=cast[:, UNSURE], votes=cast.sum(axis=1)
    )
    simulated = judgments.is_simulated(rows)
    return Ballots(
        counts, pairs[kept], voters[kept], votes[kept], simulated, tuple(notes), retests, uneven
    )


def _last_votes(pairs: Codes, voters: Codes, votes: Codes) -> tuple[Codes, Codes, Retests]:
    """The row where each voter first met a pair, and the votes with their last one put there."""
    ballots = pairs * (voters.max() + 1) + voters
    if np.diff(np.sort(ballots)).all():  # Nobody voted twice, which a sort shows soonest.
        return np.arange(len(votes)), votes, np.zeros(0, dtype=bool)
    ballots = pd.factorize(ballots)[0]
    first, last = first_rows(ballots), len(votes) - 1 - first_rows(ballots[::-1])
    final = votes.copy()
    final[first] = votes[last]
    return first, final, (votes[first] == votes[last])[first != last]


def _vote_codes(votes: pd.Series) -> Codes:
    codes, words = word_codes(votes)
    known = {"yes": YES, "no": NO, "unsure": UNSURE}
    read = np.array([known.get(word, -1) for word in words])[codes]
    if (read < 0).any():
        row = int(read.argmin())
        cause = f"a vote must be yes, no or unsure, not “{votes.iloc[row]}”"
        raise InputError(cause, line=votes.index[row])
    return read


def _pair_rows(rows: pd.DataFrame, stimuli: Codes, pairs: Codes) -> pd.DataFrame:
    """Each pair's words, rule and further columns."""
    places = first_rows(pairs)
    first, stimuli = rows.iloc[places], pd.factorize(stimuli[places])[0]
    table = pd.DataFrame(
        {
            "stimulus": commonest_spelling(stimuli, first["stimulus"])[stimuli],
            "candidate": commonest_spelling(pairs, rows["candidate"]),
            **{name: first[name].tolist() for name in CANDIDATE.contexts if name in first},
            "audit": judgments.flag(first, "audit"),
            **{name: judgments.numbers(first, name) for name in RULE_COLUMNS},
        }
    )
    taken = [*table, *PAIR_COLUMNS, "synonym"]
    return table.join(judgments.item_columns(rows, TASK, pairs, taken))


def _under_rules(counts: pd.DataFrame, panel: int | None, threshold: float | None) -> pd.DataFrame:
    counts = counts.assign(stop_threshold=counts["threshold"].fillna(0.5))
    if panel is not None:
        counts["panel"] = panel
    if threshold is not None:
        counts["threshold"] = threshold
    return with_rules(counts)
