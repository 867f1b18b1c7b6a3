"""A running study's results, quickly enough for a page."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd
from django.core.cache import cache
from django.db.models import Count, QuerySet, Sum

from benchmarks.kinds import get_workflow
from survey.design.item_lists import listed_items
from survey.kinds import get_kind
from survey.models import Exclusion, Item, Role, Study
from survey.monitoring import exports
from wordjury.tasks import judgments
from wordjury.tasks.base import Analysis
from wordjury.tasks.recipe import Recipe

Found = TypeVar("Found")
_KEPT_SECONDS = 3600
_COUNTING = (Role.REAL, Role.ANCHOR)


def has_results(study: Study) -> bool:
    return _items(study).filter(counted__gt=0).exists()


def recipe(study: Study) -> Recipe:
    return get_workflow(study.kind).recipe(study)


def results(study: Study) -> Analysis:
    """What freezing or pooling the study now would give."""
    study.require_whole()
    if (workflow := get_workflow(study.kind)).keeps_counts:
        return workflow.from_counts(study)

    def analyse() -> Analysis:
        frame = responses(study)
        return with_unasked(recipe(study).analyse(frame), study, frame)

    return remembered(study, "results", analyse)


def with_unasked(analysis: Analysis, study: Study, frame: pd.DataFrame) -> Analysis:
    """Say how many items are missing from a standard, since no judgment in `frame` counts."""
    kind = get_kind(study.kind)
    task = kind.task
    if task.standard_type is None:
        return analysis
    if kind.composes:
        judged = analysis.table
    else:
        judged = frame.loc[frame["counted"], task.shape.columns(frame)].drop_duplicates()
    items, notes = listed_items(study).filter(role__in=_COUNTING).count(), analysis.notes
    if unasked := max(items - len(judged), 0):
        some = f"{unasked:,} of the study's {items:,} {task.unit}"
        notes += (f"{some} have no judgment that counts, and are left out",)
    return replace(analysis, statistics=analysis.statistics | {"unasked": unasked}, notes=notes)


def responses(study: Study) -> pd.DataFrame:
    """Those that count."""
    study.require_whole()

    def read() -> pd.DataFrame:
        return judgments.counted(exports.responses_frame(study, brief=True))

    return remembered(study, "responses", read)


def remembered(study: Study, what: str, work: Callable[[], Found]) -> Found:
    """Do the work again only when the answers that count have changed."""
    key, state = f"benchmarks:{study.pk}:{what}", _state(study, what)
    known_for, found = cache.get(key, (None, None))
    if known_for != state:
        found = work()
        cache.set(key, (state, found), _KEPT_SECONDS)
    return found


def is_at_hand(study: Study, what: str) -> bool:
    if get_workflow(study.kind).keeps_counts:
        return True
    return cache.get(f"benchmarks:{study.pk}:{what}", [None])[0] == _state(study, what)


def _state(study: Study, what: str) -> list[Any]:
    exclusions = Exclusion.objects.filter(participant__study=study)
    state: list[Any] = [study.created, study.panel, study.language, study.tally.arrivals]
    state += [study.tally.withdrawn, exclusions.aggregate(Count("pk"), Count("undone_at"))]
    # Answers that were held back come to count without arriving again.
    state.append(_items(study).aggregate(Sum("counted")))
    if what == "results":
        state += [recipe(study).as_dict(), _items(study).count()]
    return state


def _items(study: Study) -> QuerySet[Item]:
    return study.items.filter(role__in=_COUNTING)
