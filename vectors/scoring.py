"""Scoring stored models against stored standards."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import Q

from benchmarks.models import GoldStandard
from benchmarks.norms import stored_norms
from vectors.comparisons import store_comparisons
from vectors.language_models import as_asked, check_calls
from vectors.models import Comparison, Evaluation, ResultTable, StoredModel, options_key
from wordjury.errors import InputError
from wordjury.progress import Progress, silent
from wordjury.standards.base import Options
from wordjury.words import base_language

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.standards.result import Result

# Retrieved words kept for each stimulus: to show, and to send to a vote.
DEPTH = 20


class Deleted(Exception):
    """The model or the standard was deleted while it was being scored."""


def score(
    model: StoredModel,
    standard: GoldStandard,
    *,
    min_coverage: float = 0,
    calls: int = 0,
    progress: Progress = silent,
    **chosen: Any,
) -> Evaluation:
    """Score and store, in place of any earlier result under the same `Options`.

    Scoring everything on everything meets pairs that do not suit, so by default one that is barely
    covered is stored, with a note. Pairs that a researcher chose are given a `min_coverage`.
    A language model makes no more than the `calls` that a researcher agreed to.
    """
    options = Options(depth=DEPTH, progress=progress, **chosen)
    try:
        check_calls([(model, standard)], calls)
        result = _worked_out(model, standard, options, min_coverage, calls)
    except Exception:
        _as_now(model, standard)  # Whatever went wrong, a deletion would explain it.
        raise
    with transaction.atomic():
        now = _as_now(model, standard)
        stored = _store(result, model, standard) if now.language == standard.language else None
    if stored is None:  # The standard's language was corrected meanwhile, and so its word list.
        return score(model, now, min_coverage=min_coverage, progress=progress, **chosen)
    store_comparisons(standard)
    return stored


@transaction.atomic
def _as_now(model: StoredModel, standard: GoldStandard) -> GoldStandard:
    """The standard's row as it is now. Both rows are held until the transaction ends."""
    stored = StoredModel.objects.select_for_update().filter(pk=model.pk).exists()
    found = GoldStandard.objects.select_for_update().filter(pk=standard.pk).first()
    if not (stored and found):
        raise Deleted
    return found


def _worked_out(
    model: StoredModel, standard: GoldStandard, options: Options, min_coverage: float, calls: int
) -> "Result":
    """The model's own language plays no part, so that a leaderboard has one word list."""
    from wordjury.evaluation import evaluate_standard
    from wordjury.sources.familiarity import read_familiarity

    filtered = options.norms_id and "norms_id" in standard.type.options
    if norms := stored_norms(options.norms_id) if filtered else None:
        if not suits(norms, standard):
            raise InputError(f"the norms “{norms}” are in another language than “{standard}”")
        options = replace(options, norms=read_familiarity(norms.load()))
    loaded, gold = model.load(calls), replace(standard.load(), companions=standard.companions())
    if model.is_called:
        gold = as_asked(standard)

    def on_table(table: "DataFrame") -> "Result":
        return evaluate_standard(loaded, replace(gold, table=table), replace(options, depth=0), 0)

    result = evaluate_standard(loaded, gold, options, min_coverage)
    further = gold.type.companion_figures(result, gold.companions, on_table)
    simulated = result.simulated or bool(norms and norms.simulated)
    return replace(result, figures={**result.figures, **further}, simulated=simulated)


def _store(result: "Result", model: StoredModel, standard: GoldStandard) -> Evaluation:
    from benchmarks.packing import pack
    from wordjury.spaces.saved import as_json

    fields = {
        "options": dict(result.options),
        "score": as_json(result.score),
        "summary": as_json(result.summary()),
        "replicates": result.replicates.astype("<f8").tobytes(),
        "outcomes": result.outcomes.to_bytes() if result.outcomes else b"",
        "outdated": False,
    }
    stored, _ = Evaluation.objects.update_or_create(
        fields, model=model, standard=standard, key=options_key(result.options)
    )
    stored.tables.all().delete()
    Comparison.objects.filter(Q(first=stored) | Q(second=stored)).delete()
    for name, table in {"per_item": result.per_item, **result.tables}.items():
        ResultTable.objects.create(result=stored, name=name, data=pack(table))
    return stored


def unscored(
    models: Iterable[StoredModel], standards: Iterable[GoldStandard]
) -> list[tuple[StoredModel, GoldStandard]]:
    """Each model with each standard that it has no plain result on, unless in another language.

    A model that is called costs money, so it is scored only where a researcher chooses it.
    """
    models, standards = [model for model in models if not model.is_called], list(standards)
    plain = Evaluation.objects.filter(model__in=models, key="")
    scored = set(plain.values_list("model", "standard"))
    return [
        (model, standard)
        for model in models
        for standard in standards
        if (model.pk, standard.pk) not in scored and suits(model, standard)
    ]


def suits(one: StoredModel | GoldStandard, standard: GoldStandard) -> bool:
    """False only where their languages are known to differ."""
    return len({base_language(one.language), base_language(standard.language)} - {""}) < 2
