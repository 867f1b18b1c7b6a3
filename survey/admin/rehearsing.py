"""Trying a rehearsal study with simulated participants."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from survey.admin import frame
from survey.design import planning, studies
from survey.models import Study
from survey.models.study import new_seed
from survey.monitoring import flagging
from wordjury.progress import Progress
from wordjury_base import history, jobs

MAX_PEOPLE = 5000
_REPORT = "In a simulated run, quality control"


class RehearsalForm(forms.Form):
    participants = forms.IntegerField(
        label="Simulated participants", min_value=1, max_value=MAX_PEOPLE
    )
    careless = forms.IntegerField(
        label="Per cent of them who are careless",
        initial=15,
        min_value=0,
        max_value=100,
        help_text="They rush, answer at random or always give one answer.",
    )


def rehearse_page(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.rehearsal:
        raise Http404
    initial = {"participants": min(planning.estimate(study).people or 30, MAX_PEOPLE)}
    form = RehearsalForm(initial=initial, label_suffix="", **frame.posted(request))
    if frame.submit(form, lambda: studies.set_state(study, Study.State.OPEN, request.user)):
        job = jobs.start(
            rehearsal_job,
            title=f"Rehearse “{study}”",
            user=request.user,
            study=study.pk,
            participants=form.cleaned_data["participants"],
            careless=form.cleaned_data["careless"] / 100,
        )
        return redirect(job)
    return frame.study_page(request, study, "rehearse", "change", form=form)


def latest_report(study: Study) -> str:
    report = history.changes(study).filter(message__startswith=_REPORT).first()
    return report.message if report else ""


def rehearsal_job(progress: Progress, study: int, participants: int, careless: float) -> str:
    from survey.simulation.rehearsal import rehearse

    found = Study.objects.get(pk=study)
    played = rehearse(found, participants, seed=new_seed(), careless=careless, progress=progress)
    progress("checking the answers", None)
    catch = flagging.caught(found, played.manners)
    report = (
        f"{_REPORT} flagged {catch.careless_flagged} of {catch.careless} careless people "
        f"and {catch.careful_flagged} of {catch.careful} careful ones."
    )
    history.record(None, found, report)
    return frame.url("change", study)
