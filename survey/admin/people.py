"""Reviewing participants: their flags, exclusion, more time and erasure."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.formats import date_format
from django.utils.timezone import localtime
from django.views.decorators.http import require_POST

from survey.admin import frame
from survey.admin.responses import answer_rows
from survey.kinds import get_kind
from survey.models import Participant, Study
from survey.monitoring import flagging, review
from survey.monitoring.status import situation
from survey.participation import erasure
from survey.participation.recruitment import is_prolific_id
from wordjury.tasks.prose import counted
from wordjury_base import copies

PER_PAGE = 50
_SITUATIONS = {
    "finished": "Finished",
    "working": "Working",
    "dropped_out": "Dropped out",
    "screened_out": "Screened out",
}


class DecisionForm(forms.Form):
    do = forms.ChoiceField(choices=[("exclude", ""), ("keep", "")])
    reason = forms.CharField(max_length=review.MAX_REASON, required=False)


class TimeForm(forms.Form):
    factor = forms.FloatField(
        label="Times the usual time",
        min_value=1,
        max_value=review.MAX_TIME_FACTOR,
        help_text="2 doubles it, from their next pause or reload. Exports record the limit.",
    )


def review_page(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        ticked = filter(str.isalnum, request.POST.getlist("who"))
        chosen = review.people(study).filter(pseudonym__in=list(ticked))
        _decide(request, study, list(chosen))
        return redirect(request.get_full_path())
    tally, labels = flagging.keep_fresh(study), flagging.flag_labels(study)
    everyone = list(
        review.people(study).only("study", "flags", "cleared", "excluded", "recruiter_id")
    )
    groups = _groups(everyone, labels)
    show = request.GET.get("show") or ("review" if groups["review"][1] else "all")
    chosen = review.people(study)
    if search := request.GET.get("q", "").strip():
        show, chosen = "", review.find(study, search)
    elif show in groups.keys() - {"all"}:
        chosen = chosen.filter(pk__in=groups[show][1])
    page = Paginator(chosen.order_by("pk").values_list("pk", flat=True), PER_PAGE)
    shown = page.get_page(request.GET.get("page"))
    return frame.study_page(
        request,
        study,
        "review",
        "review",
        page=shown,
        rows=_described(study, review.people(study).filter(pk__in=list(shown))),
        groups=[(name, label, len(pks)) for name, (label, pks) in groups.items()],
        show=show,
        search=search,
        anybody=bool(everyone),
        from_prolific=any(is_prolific_id(person.recruiter_id) for person in everyone),
        behind=tally.flagged_at != tally.arrivals,
        rules=[labels[rule] for rule in study.exclusion_rules],
        breaches=sum(bool(review.broken_rule(study, person)) for person in everyone),
    )


@require_POST
def apply_rules(request: HttpRequest, study: Study) -> HttpResponse:
    count = review.apply_rules(study, review.people(study).exclude(flags={}), request.user)
    messages.success(request, f"The rules excluded {_people(count)}.")
    return frame.back("review", study.pk)


def participant_page(request: HttpRequest, study: Study, pseudonym: str) -> HttpResponse:
    person = get_object_or_404(review.people(study), pseudonym=pseudonym)
    timing = request.POST if "factor" in request.POST else None
    time_form = TimeForm(timing, initial={"factor": person.time_factor}, label_suffix="")
    if time_form.is_valid():
        review.give_time(person, time_form.cleaned_data["factor"], request.user)
        messages.success(request, "Saved their time.")
    elif request.method == "POST" and not timing:
        _decide(request, study, [person])
    if request.method == "POST" and not time_form.errors:
        return redirect(request.path)
    answered = person.trials.exclude(arrival=None).order_by("arrival")
    page = Paginator(answered, 200).get_page(request.GET.get("page"))
    return frame.study_page(
        request,
        study,
        "participant",
        "review",
        person=_described(study, review.people(study).filter(pk=person.pk))[0],
        about=[(question, person.answers.get(question.key)) for question in study.questions.all()],
        exclusions=person.exclusions.select_related("by").order_by("pk"),
        devices=person.tokens.order_by("pk"),
        comments=person.shares.exclude(comment="").order_by("number"),
        time_form=time_form if get_kind(study.kind).timed else None,
        page=page,
        answers=answer_rows(study, page.object_list),
    )


def erase_page(request: HttpRequest, study: Study, pseudonym: str) -> HttpResponse:
    person = get_object_or_404(review.people(study), pseudonym=pseudonym)
    if request.POST.get("name", "").strip() == pseudonym:
        erasure.erase(person, request.user)
        messages.success(request, f"Erased the participant and all their answers. {_copies()}")
        return frame.back("review", study.pk)
    wrong = request.method == "POST"
    return frame.study_page(
        request, study, "erase", "review", person=person, wrong=wrong, copies=_copies()
    )


def _copies() -> str:
    """Where something that is erased now lives on."""
    last = copies.last_copy()
    if last.gone_at:
        day = date_format(localtime(last.gone_at), "j M Y")
        backups = f"The last automatic backup that holds them will be deleted on {day}."
    elif last.exists:
        backups = "They stay in Wordjury’s backups until you delete those."
    else:
        backups = "No backup that Wordjury made by itself holds them."
    return f"{backups} Downloads, and backups made by hand, are yours to delete."


def _decide(request: HttpRequest, study: Study, chosen: list[Participant]) -> None:
    form = DecisionForm(request.POST)
    if not chosen:
        messages.error(request, "Tick at least one participant first.")
    elif not form.is_valid():
        messages.error(request, str(next(iter(form.errors.values()))[0]))
    elif form.cleaned_data["do"] == "exclude":
        reason, done = form.cleaned_data["reason"], f"Excluded {_people(len(chosen))}."
        frame.attempt(
            request,
            lambda: review.exclude(study, chosen, reason, request.user),
            f"{done} “Keep” undoes it.",
        )
    else:
        _keep(request, study, chosen)


def _keep(request: HttpRequest, study: Study, chosen: list[Participant]) -> None:
    shown = {p.pseudonym: request.POST.get(f"flags-{p}", " ".join(p.flags)).split() for p in chosen}
    if kept := review.keep(study, chosen, request.user, shown):
        messages.success(request, f"Kept {_people(kept)}. Their answers count.")
    if left := len(chosen) - kept:
        cause = "new flags were raised after you opened the page. Look at them, and decide again."
        messages.warning(request, f"Did not keep {_people(left)}: {cause}")


def _groups(
    everyone: list[Participant], labels: dict[str, str]
) -> dict[str, tuple[str, list[int]]]:
    def those(test: Callable[[Participant], Any]) -> list[int]:
        return [person.pk for person in everyone if test(person)]

    by_flag = {name: (labels[name], [p.pk for p in everyone if name in p.flags]) for name in labels}
    return {
        "all": ("Everybody", those(bool)),
        "review": ("To review", those(review.open_flags)),
        "excluded": ("Excluded", those(lambda person: person.excluded)),
    } | {name: group for name, group in by_flag.items() if group[1]}


def _described(study: Study, chosen: Any) -> list[Any]:
    labels = flagging.flag_labels(study)
    rows = list(review.with_record(chosen).order_by("pk"))
    for person in rows:
        person.situation = _SITUATIONS[situation(study, person.status, person.last_seen)]
        person.evidence = [(labels[n], person.flags[n]) for n in labels if n in person.flags]
        person.to_review = bool(review.open_flags(person))
    return rows


def _people(count: int) -> str:
    return counted(count, "person", "people")
