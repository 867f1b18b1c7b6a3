"""The page on which written sentences are put to a vote."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse

from benchmarks.admin.follow_up import FollowUpForm
from benchmarks.admin.showing import study_page
from benchmarks.admin.study import not_ready
from survey.admin import frame
from survey.kinds import get_kind
from survey.kinds.sentences.kind import KIND
from survey.models import Study
from survey.monitoring.status import progress
from wordjury.errors import InputError


class VoteForm(FollowUpForm):
    pairs = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 5, "placeholder": "car, automobile\ncoast, hill"}),
        help_text="Two of the study’s words on each line. Leave empty to pair every two of them.",
    )
    sentences = forms.IntegerField(label="Sentences of each word", min_value=1, max_value=100)
    field_order = ["pairs", "sentences"]

    class Meta(FollowUpForm.Meta):
        labels = {"panel": "People per sentence"}
        help_texts = {"panel": ""}

    def clean_pairs(self) -> list[tuple[str, str]]:
        from wordjury.tables import Upload, layouts, read_table

        if not (text := self.cleaned_data["pairs"]):
            return []
        try:
            table = read_table(Upload("The pairs", text.encode()), layouts.RATINGS_ITEMS).frame
        except InputError as error:
            raise forms.ValidationError(frame.sentence(error)) from None
        return list(zip(table["word1"], table["word2"], strict=True))


def substitutability(request: HttpRequest, study: Study) -> HttpResponse:
    from benchmarks.kinds.sentences import substitutability as voting

    if study.kind != KIND.name:
        raise Http404
    if waiting := not_ready(request, study):
        return waiting
    usual = {"panel": get_kind(voting.VOTE).paper_panel, "sentences": voting.USUAL_SENTENCES}
    initial = voting.vote_names(study) | usual
    form = VoteForm(study, request.user, initial=initial, **frame.posted(request))
    if vote := form.made_by(voting.make_vote):
        messages.success(request, "The vote is ready as a draft. Read its items first.")
        return frame.back("change", vote.pk)
    return study_page(request, study, "sentences/vote", form=form, progress=progress(study))


PAGES = [("substitutability/", substitutability, "substitutability")]
