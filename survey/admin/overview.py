"""A study's first page: its state, its running figures and its next step."""

from statistics import median
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from survey.admin import frame
from survey.admin.recruiting import link_context
from survey.admin.rehearsing import latest_report
from survey.design import editing, planning
from survey.kinds import get_kind
from survey.models import Share, Study
from survey.monitoring import flagging
from survey.monitoring.status import progress
from survey.participation import recruitment
from survey.participation.quotas import quotas_of
from survey.wording.mixing import MixedLanguages
from wordjury.errors import InputError

_DONE = {
    "open": "The study is open.",
    "paused": "The study is paused. Nobody new can start, and people at work can finish.",
    "closed": "The study is closed. Answers that are still on their way will be kept.",
}


def overview(request: HttpRequest, study: Study) -> HttpResponse:
    return frame.study_page(
        request,
        study,
        "overview",
        "change",
        estimate=planning.estimate(study),
        preview=recruitment.preview_path(study),
        rehearsed=latest_report(study),
        may_delete=frame.is_owner(request, study),
        **link_context(request, study),
        **_figures(study),
    )


def live(request: HttpRequest, study: Study) -> HttpResponse:
    context = {"study": study, "kind": get_kind(study.kind), **_figures(study)}
    return render(request, "admin/survey/includes/live.html", context)


@require_POST
def change_state(request: HttpRequest, study: Study) -> HttpResponse:
    state, force = request.POST.get("state", ""), "force" in request.POST
    try:
        editing.change_state(study, state, request.user, force=force)
    except editing.PeopleAtWork as refusal:
        return frame.study_page(request, study, "close", "change", at_work=refusal.count)
    except MixedLanguages as refusal:
        return frame.study_page(request, study, "mixed", "change", parts=refusal.parts)
    except InputError as error:
        messages.error(request, frame.sentence(error))
    else:
        messages.success(request, _DONE[state])
    return frame.back("change", study.pk)


def _figures(study: Study) -> dict[str, Any]:
    tally = flagging.keep_fresh(study)
    return {
        "tally": tally,
        "progress": progress(study),
        "quotas": quotas_of(study),
        "share_minutes": _median_minutes(study),
        "agreement_name": flagging.rules_of(study).agreement_name,
        "stops_early": get_kind(study.kind).stops_early(study),
    }


def _median_minutes(study: Study) -> float | None:
    shares = Share.objects.filter(participant__study=study, participant__preview=False)
    spans = shares.exclude(finished_at=None).values_list("started_at", "finished_at")
    minutes = [(end - start).total_seconds() / 60 for start, end in spans if end]
    return median(minutes) if minutes else None
