"""Each two results on a standard are compared once, when the later of them is stored.

Thirty models on forty standards make 17,400 tests, which no page could wait for.
"""

import math
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from django.db import transaction

from benchmarks.models import GoldStandard
from vectors.models import Comparison, Evaluation

if TYPE_CHECKING:
    from wordjury.stats.significance import PairedTest, Rival

Pair = tuple[int, int]  # The ids of two results, the better first.

_FIGURES = ["difference", "low", "high", "p_value"]
_FIGURES += ["shared_difference", "shared_p_value", "items_needed"]


@dataclass(frozen=True)
class Contest:
    """The results on one standard that can be tested, by their ids, the best score first."""

    ids: list[int]
    figures: dict[Pair, Sequence[float | None]]
    led_by_gaps: set[Pair]

    def tests(self) -> list["PairedTest"]:
        from wordjury.stats.significance import PairedTest

        tests = []
        for pair in combinations(self.ids, 2):
            *figures, needed = (math.nan if one is None else one for one in self.figures[pair])
            whole = needed if math.isnan(needed) else int(needed)
            tests.append(PairedTest._make([*pair, *figures, whole]))
        return tests


def contest(results: Iterable[Evaluation]) -> Contest:
    """Of results on one standard. What a job has not stored yet is worked out here."""
    ids = _best_first(results)
    stored = Comparison.objects.filter(first__in=ids)
    rows = stored.values_list("first", "second", "leads_by_gaps", *_FIGURES)
    found = {row[:2]: row[2:] for row in rows}
    if any(pair not in found for pair in combinations(ids, 2)):
        rivals = _rivals(ids)
        ids = [one.name for one in rivals]
        for one in _compared(rivals, but=found.keys()):
            figures = [getattr(one, name) for name in _FIGURES]
            found[one.first_id, one.second_id] = (one.leads_by_gaps, *figures)
    led_by_gaps = {pair for pair, row in found.items() if row[0]}
    return Contest(ids, {pair: row[1:] for pair, row in found.items()}, led_by_gaps)


def store_comparisons(standard: GoldStandard) -> None:
    """Add those that are missing. The tests run outside the transaction, since writers wait."""
    results = Evaluation.objects.filter(standard=standard)
    made = dict(results.values_list("pk", "created"))
    done = set(Comparison.objects.filter(first__standard=standard).values_list("first", "second"))
    new = _compared(_rivals(_best_first(results.listed())), but=done)
    if not new:
        return
    with transaction.atomic():
        # A job holds this row while it replaces a result, and then compares the new one itself.
        GoldStandard.objects.select_for_update().filter(pk=standard.pk).exists()
        same = {pk for pk, now in results.values_list("pk", "created") if made.get(pk) == now}
        current = [one for one in new if {one.first_id, one.second_id} <= same]
        Comparison.objects.bulk_create(current, ignore_conflicts=True)


def _best_first(results: Iterable[Evaluation]) -> list[int]:
    scored = [one for one in results if one.score is not None]
    scored.sort(key=lambda one: (one.standard.type.ranking.best_first(one.score), one.pk))
    return [one.pk for one in scored]


def _rivals(ids: list[int]) -> list["Rival"]:
    """Those that can be tested, in the same order, with their ids for names."""
    import numpy as np

    from wordjury.stats.significance import Rival

    rivals = {}
    for one in Evaluation.objects.filter(pk__in=ids).listed("replicates", "outcomes"):
        if one.outcomes and one.score is not None:
            outcomes = one.standard.type.outcomes_class().from_bytes(one.outcomes)
            replicates = np.frombuffer(one.replicates, "<f8")
            rivals[one.pk] = Rival(one.pk, one.score, replicates, outcomes)
    return [rivals[pk] for pk in ids if pk in rivals]


def _compared(rivals: list["Rival"], *, but: Container[Pair]) -> list[Comparison]:
    pairs = combinations(rivals, 2)
    return [_comparison(one, other) for one, other in pairs if (one.name, other.name) not in but]


def _comparison(first: "Rival", second: "Rival") -> Comparison:
    from wordjury.stats.significance import paired_test

    test = paired_test(first, second)._asdict()
    return Comparison(
        first_id=first.name,
        second_id=second.name,
        leads_by_gaps=first.leads_by_gaps(second),
        **{name: None if math.isnan(test[name]) else test[name] for name in _FIGURES},
    )
