"""A study's answers as a stored model, which is made again when somebody withdraws."""

from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import transaction

from survey.models import Study, Tally
from vectors.models import StoredModel
from vectors.storing import replace_model
from wordjury.errors import InputError
from wordjury.progress import Progress
from wordjury_base import history, jobs

if TYPE_CHECKING:
    from wordjury.spaces.model import Model


def check_ready(study: Study) -> None:
    """Refuse a study that waits for a decision of the researcher's, as freezing does."""
    from benchmarks.results import has_results
    from survey.monitoring import flagging
    from survey.monitoring.status import require_reviewed

    if not has_results(study):
        raise InputError("no answer counts yet, so there is nothing to make a model of")
    flagging.catch_up(study)
    require_reviewed(study, "store the model")


def model_of(study: Study, name: str, until: datetime | None = None) -> "Model":
    """From the answers that count now, or those of them that had arrived by `until`."""
    from pandas import to_datetime

    from benchmarks import results
    from survey.monitoring.exports import responses_frame
    from wordjury.tasks.judgments import counted

    if until:  # The results' own table has no times of arrival.
        answers = counted(responses_frame(study))
        answers = answers[to_datetime(answers["answered_at"], utc=True) <= until]
    else:
        answers = results.responses(study)
    if answers.empty:
        raise InputError("none of its answers is left")
    recipe = results.recipe(study).changed(simulated=study.rehearsal)
    return recipe.model(recipe.analyse(answers), name)


def withdrawals(study_id: int) -> int | None:
    return Tally.objects.filter(study=study_id).values_list("withdrawn", flat=True).first()


@transaction.atomic
def start_remaking(study_id: int, **_: Any) -> None:
    for stored in StoredModel.objects.filter(study=study_id).select_related("owner"):
        title = "Make a model again after a withdrawal"
        jobs.start(run_remaking, title=title, user=stored.owner, model=stored.pk)


def run_remaking(progress: Progress, *, model: int) -> str | None:
    """Later answers stay out, since nobody may have reviewed them."""
    from vectors.background import start_rescoring

    stored = StoredModel.objects.filter(pk=model).select_related("study", "owner").first()
    if stored is None or stored.study is None:
        return None
    study = stored.study
    study.require_whole()
    withdrawn = withdrawals(study.pk)
    progress("Analysing the answers", None)
    try:
        remade = model_of(study, stored.name, until=stored.created)
    except InputError as error:
        stored.delete()
        history.record(None, study, f"Deleted the model “{stored}”: {error.cause}.")
        return None
    with transaction.atomic():
        replace_model(stored, remade)
        history.record(None, stored, "Made again, since a participant was erased.")
        start_rescoring(stored.owner, stored.evaluations.all())
    if withdrawals(study.pk) != withdrawn:  # Another worker may have made a newer one meanwhile.
        start_remaking(study.pk)
    return stored.get_absolute_url()
