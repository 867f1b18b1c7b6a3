"""The pages on which a recall pool is tidied, and put to a vote or frozen."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from benchmarks.admin import freezing
from benchmarks.admin.follow_up import FollowUpForm
from benchmarks.admin.showing import study_page
from benchmarks.admin.study import not_ready
from survey.admin import frame
from survey.kinds import get_kind
from survey.kinds.recall.kind import KIND
from survey.models import Study
from survey.models.study import MAX_PANEL
from survey.monitoring.status import progress
from wordjury.errors import InputError
from wordjury.tasks.recall.curation import Step
from wordjury_base.admin_tools import row_number

STEPS_SHOWN = 15
WORDS_SHOWN = 300
TARGETS_OFFERED = 1000  # The commonest words, for a merge. Any other can be typed.


def curate(request: HttpRequest, study: Study) -> HttpResponse:
    from benchmarks.kinds.recall import curating

    if get_kind(study.kind).family != KIND.name:
        raise Http404
    if waiting := not_ready(request, study, "suggestions"):
        return waiting
    if request.method == "POST":
        try:
            _act(study, request.user, request.POST)
        except InputError as error:
            messages.error(request, frame.sentence(error))
        return redirect(request.get_full_path())
    suggestions = curating.open_suggestions(study)
    stimuli = list(suggestions)
    place = stimuli.index(request.GET["stimulus"]) if request.GET.get("stimulus") in stimuli else 0
    onward = stimuli[place + 1 :] + stimuli[:place]
    words = curating.candidates(study, stimuli[place])
    suggested_first = words.sort_values("into", key=lambda into: into == "", kind="stable")
    shown = Paginator(range(len(words)), WORDS_SHOWN).get_page(request.GET.get("words"))
    steps = study.curation_steps.order_by("-pk")
    return study_page(
        request,
        study,
        "recall/curate",
        to_vote=bool(get_kind(study.kind).follow_up),
        stimulus=stimuli[place],
        suggestions=suggestions,
        left=sum(suggestions.values()),
        before=stimuli[place - 1] if place else None,
        after=stimuli[place + 1] if place + 1 < len(stimuli) else None,
        next_suggested=next((word for word in onward if suggestions[word]), None),
        words=suggested_first.iloc[list(shown)].to_dict("records"),
        word_page=shown,
        targets=words["candidate"].head(TARGETS_OFFERED).tolist(),
        suggested=int((words["into"] != "").sum()),
        minimum=curating.curation(study).minimum,
        page=Paginator(steps, STEPS_SHOWN).get_page(request.GET.get("page")),
        last_step=steps.filter(undone=False).first(),
    )


def _act(study: Study, user: Any, sent: QueryDict) -> None:
    from benchmarks.kinds.recall import curating

    step = Step._make(sent.get(name, "").replace("\0", "") for name in Step._fields)
    if step.action in ("undo", "redo"):
        taken = study.curation_steps.filter(pk=row_number(sent.get("step", ""))).first()
        if not taken:
            raise Http404
        curating.set_undone(taken, user, step.action == "undo")
    elif step.action == "accept_all":
        curating.accept_suggestions(study, user, step.stimulus)
    else:
        curating.decide(study, user, step)


class VoteForm(FollowUpForm):
    early_stopping = forms.BooleanField(
        label="Early stopping",
        required=False,
        help_text="Stop asking about a pair once the full panel's verdict is all but certain. "
        "With a panel of 76 this takes about a quarter of the votes.",
    )

    class Meta(FollowUpForm.Meta):
        fields = ["title", "slug", "panel", "early_stopping", "keep_out_source"]
        help_texts = {"panel": "Kasahara’s study had 76."}


def make_voting(request: HttpRequest, study: Study) -> HttpResponse:
    from benchmarks import results
    from benchmarks.kinds.recall import pool_vote

    if not pool_vote.has_vote(study):
        raise Http404
    if waiting := not_ready(request, study):
        return waiting
    panel = get_kind(get_kind(study.kind).follow_up).paper_panel
    initial = pool_vote.vote_names(study) | {"panel": panel}
    form = VoteForm(study, request.user, initial=initial, **frame.posted(request))
    if vote := form.made_by(pool_vote.make_voting_study):
        messages.success(request, "The voting study is ready as a draft.")
        return frame.back("change", vote.pk)
    pool = results.results(study).statistics
    return study_page(
        request, study, "recall/make_voting", form=form, pool=pool, progress=progress(study)
    )


class FreezeForm(freezing.FreezeForm):
    page = "recall/freeze"

    first = forms.BooleanField(label="Count only each person’s first response", required=False)
    min_count = forms.IntegerField(
        label="Fewest people for a word",
        min_value=1,
        max_value=MAX_PANEL,
        help_text="Rarer words are left out, unless you have included them. With 1, all that "
        "anybody typed is published, so first reject whatever could identify somebody.",
    )
    field_order = ["name", "first", "min_count"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        from benchmarks.kinds.recall.workflow import usual_minimum

        super().__init__(*args, **kwargs)
        self.initial["min_count"] = usual_minimum(self.study)
        if previous := self.study.standards.first():
            self.initial["first"] = previous.recipe["first"]


PAGES = [("curate/", curate, "curate"), ("vote/", make_voting, "make_voting")]
