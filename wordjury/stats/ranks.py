"""Who is ahead on one standard, when leaving out hard words must not win."""

from collections.abc import Container, Sequence

from wordjury.stats import LEVEL
from wordjury.stats.significance import PairedTest, verdicts

BEST = "best"
LESS_COVERAGE = "behind by coverage"
GAINS_FROM_GAPS = "gains from gaps"


def ranked_as(best_first: Sequence[int], led_by_gaps: Container[tuple[int, int]]) -> dict[int, int]:
    """For each rival, the one that it is ranked as.

    That is itself, unless its lead over a later one comes only from what its model lacks.
    """
    places = list(range(len(best_first)))
    for place, rival in reversed(list(enumerate(best_first))):
        for later, other in enumerate(best_first[place + 1 :], place + 1):
            if (rival, other) in led_by_gaps:
                places[place] = max(places[place], places[later])
    return {rival: best_first[place] for rival, place in zip(best_first, places, strict=True)}


def standings(
    best_first: Sequence[int], led_by_gaps: Container[tuple[int, int]], tests: Sequence[PairedTest]
) -> dict[int, set[str]]:
    """The marks of each rival in a table.

    The leader is `BEST`, with all that the paired test on all items cannot tell from it. One that
    only the test on what both have cannot tell from it is behind by `LESS_COVERAGE`.
    """
    if len(best_first) < 2:
        return {}
    ranked = ranked_as(best_first, led_by_gaps)
    leader = next(rival for rival in best_first if ranked[rival] == rival)
    p_holm, significant = verdicts(tests)
    against_leader = {test.second: row for row, test in enumerate(tests) if test.first == leader}
    marks: dict[int, set[str]] = {rival: set() for rival in best_first}
    for rival, counts_as in ranked.items():
        if counts_as != rival:
            marks[rival].add(GAINS_FROM_GAPS)
        if counts_as == leader or p_holm[against_leader[counts_as]] >= LEVEL:
            marks[rival].add(BEST)
        elif counts_as == rival and not significant[against_leader[rival]]:
            marks[rival].add(LESS_COVERAGE)
    return marks
