"""The order of the results on a standard."""

from collections.abc import Iterable
from itertools import groupby

from vectors.comparisons import contest
from vectors.models import Evaluation


def in_order(results: Iterable[Evaluation]) -> list[Evaluation]:
    """Standard by standard, the best first. It sets each one's `ranked_as`.

    Leaving out hard words must not win. So a result whose lead comes only from what its model
    lacks is ranked with the result that it seemed to beat.
    """
    results = sorted(results, key=_place)
    for _, rivals in groupby(results, lambda one: one.standard_id):
        _lower({one.pk: one for one in rivals})
    return sorted(results, key=_place)


def _place(result: Evaluation) -> tuple[int, tuple[bool, float], bool, int]:
    rank = result.standard.type.ranking.best_first(result.ranked_as)
    return result.standard_id, rank, result.gains_from_gaps, result.pk


def _lower(rivals: dict[int, Evaluation]) -> None:
    from wordjury.stats.ranks import ranked_as

    compared = contest(rivals.values())
    for pk, other in ranked_as(compared.ids, compared.led_by_gaps).items():
        rivals[pk].ranked_as = rivals[other].score
