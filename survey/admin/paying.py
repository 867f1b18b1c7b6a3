"""The page that gives lists to paste into Prolific."""

from decimal import Decimal

from django import forms
from django.http import HttpRequest, HttpResponse

from survey.admin import frame
from survey.models import Participant, Study
from survey.monitoring import paying, review


def _money(label: str, help_text: str) -> forms.DecimalField:
    return forms.DecimalField(
        label=label,
        help_text=help_text,
        required=False,
        min_value=Decimal("0.01"),
        max_digits=6,
        decimal_places=2,
    )


class AmountsForm(forms.Form):
    bonus = _money("Bonus for everybody approved", "Optional. In pounds or dollars, such as 0.50.")
    reward = _money(
        "Reward for a whole share",
        "Optional. To pay people who dropped out for the part that they did.",
    )
    screening = _money(
        "Payment for being screened out",
        "Optional. Only if your code for “screened out” does not pay them already.",
    )


def pay_page(request: HttpRequest, study: Study) -> HttpResponse:
    """The ids identify people, so they are shown only on request, and the history notes it."""
    form = AmountsForm(label_suffix="", **frame.posted(request))
    groups, lists = paying.groups(study, to_pay=form.is_valid()), {}
    screened = [
        p for p in paying.from_prolific(study) if p.status == Participant.Status.SCREENED_OUT
    ]
    if form.is_valid():
        review.record_disclosure(study, request.user)
        lists = {name: paying.approval_list(people) for name, people in groups._asdict().items()}
        if bonus := form.cleaned_data["bonus"]:
            lists["bonus"] = paying.bonus_list(groups.approve, bonus)
        if reward := form.cleaned_data["reward"]:
            lists["part_pay"] = paying.part_pay_list(groups.dropped_out, reward)
        if screening := form.cleaned_data["screening"]:
            lists["screened"] = paying.bonus_list(screened, screening)
    shown = {"form": form, "groups": groups, "screened": len(screened), "lists": lists}
    return frame.study_page(request, study, "pay", "review", **shown)
