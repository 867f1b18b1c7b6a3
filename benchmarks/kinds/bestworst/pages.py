"""Freezing a best-worst study: which of its two scores the standard takes."""

from django import forms

from benchmarks.admin import freezing

_METHOD_LABELS = {
    "model": "The choice model, which allows for the company that an item was in",
    "counts": "Counts: times best less times worst, over times shown",
}


class FreezeForm(freezing.FreezeForm):
    method = forms.ChoiceField(
        label="Score by", choices=_METHOD_LABELS, initial="model", widget=forms.RadioSelect
    )
    field_order = ["name", "method"]
