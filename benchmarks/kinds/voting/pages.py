"""Freezing a vote: its threshold and method, and what to do with pairs that stopped early."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from benchmarks.admin import freezing
from survey.admin import frame
from survey.kinds.voting.kind import KIND

_METHOD_LABELS = {
    "majority": "Majority, as in Kasahara’s study",
    "dawid-skene": "Dawid-Skene: weigh each voter by how they err",
}


class FreezeForm(freezing.FreezeForm):
    page = "voting/freeze"
    unsettled: Exception | None = None

    threshold = KIND.settings_form.base_fields["threshold"]
    method = forms.ChoiceField(
        label="Decide by", choices=_METHOD_LABELS, initial="majority", widget=forms.RadioSelect
    )
    field_order = ["name", "threshold", "method"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "threshold" in self.study.options:
            self.initial["threshold"] = self.study.options["threshold"]
        else:  # Acceptance rates need no verdicts.
            self.page = freezing.FreezeForm.page
            del self.fields["threshold"], self.fields["method"]

    def submit(self, request: HttpRequest) -> HttpResponse | None:
        from benchmarks.kinds.voting import reopening

        if "threshold" not in self.fields:
            return super().submit(request)
        threshold = self.cleaned_data["threshold"]
        if "reopen" in request.POST:
            pairs = reopening.reopen(self.study, threshold, request.user)
            messages.success(request, f"The study is open. Pairs that need more votes: {pairs:,}.")
            return frame.back("change", self.study.pk)
        # The button names the threshold that the researcher was told about.
        self.cleaned_data["leave_undecided"] = request.POST.get("undecided_at") == str(threshold)
        try:
            return super().submit(request)
        except reopening.Unsettled as error:
            self.unsettled = error
            return None
