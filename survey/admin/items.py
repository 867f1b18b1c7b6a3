"""A study's items: seeing them, replacing them, and adding checks and anchors."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Case, Count, When
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from survey.admin import frame
from survey.admin.item_form import ItemsForm
from survey.design import item_editing, item_lists, planning, presets, studies
from survey.design.item_lists import LONGEST_CONTEXT
from survey.kinds import get_kind
from survey.models import Listed, Role, Study
from survey.models.item import EXPLANATION
from wordjury.errors import InputError
from wordjury.items import LONGEST_WORD
from wordjury_base.downloads import table_response

PER_PAGE = 100
PREVIEWED = 200
NOTES_SHOWN = 5
ROLES = {"real": "Item", "anchor": "Anchor", "check": "Attention check", "practice": "Practice"}


def _label(column: str) -> str:
    return {"word1": "First word", "word2": "Second word"}.get(column, column.capitalize())


class _Row(NamedTuple):
    item: Listed
    label: str
    content: list[str]
    role: str
    extras: list[str]


class AddForm(forms.Form):
    role = forms.ChoiceField(
        label="Add it as",
        widget=forms.RadioSelect,
        initial=Role.CHECK,
        choices=[
            (Role.CHECK, "An attention check: its answer is known, and it enters no standard"),
            (Role.ANCHOR, "An anchor: everybody gets it, and it counts"),
            (Role.PRACTICE, "Practice: it comes first, with feedback if you give its answer"),
            (Role.REAL, "An ordinary item"),
        ],
    )

    def __init__(self, study: Study, **kwargs: Any) -> None:
        super().__init__(label_suffix="", **kwargs)
        kind = get_kind(study.kind)
        for column in kind.shape.words:
            self.fields[column] = forms.CharField(label=_label(column), max_length=LONGEST_WORD)
        if kind.needs_context:
            self.fields["context"] = forms.CharField(
                max_length=LONGEST_CONTEXT, help_text="Mark the word, as in: the **bank** shut."
            )
        self.fields["expected"] = forms.CharField(
            label="Right answer to a check or practice",
            required=False,
            help_text=kind.expected_help,
        )
        self.fields[EXPLANATION] = forms.CharField(
            required=False, max_length=2000, help_text="Shown with the feedback on a practice item."
        )


def listing(request: HttpRequest, study: Study) -> HttpResponse:
    special_first = Case(When(role=Role.REAL, then=1), default=0)
    kind, listed = get_kind(study.kind), item_lists.listed_items(study)
    items = Paginator(listed.order_by(special_first, "pk"), PER_PAGE)
    page = items.get_page(request.GET.get("page"))
    roles = dict(listed.values_list("role").annotate(Count("pk")))
    return frame.study_page(
        request,
        study,
        "items",
        "items",
        page=page,
        table=item_table(study, list(page)),
        roles=roles,
        counts=not kind.composes,
        composition=kind.composition_note(study),
        fixed=studies.has_started(study),
        offer_checks=Role.CHECK not in roles and presets.has_checks(study.kind, study.language),
    )


def item_table(study: Study, items: Sequence[Listed]) -> dict[str, Any]:
    """What includes/items.html shows."""
    kind = get_kind(study.kind)
    columns = kind.shape.columns({column for item in items for column in item.content})
    extras = sorted({column for item in items for column in item.extra})
    rows = [
        _Row(
            item=item,
            label=kind.shape.label(item.content),
            content=[item.content.get(column, "") for column in columns],
            role=ROLES[item.role],
            extras=[item.extra.get(column, "") for column in extras],
        )
        for item in items
    ]
    headings = [_label(column) for column in columns]
    return {"columns": headings, "extras": extras, "rows": rows, "group": kind.group_name}


def preview(study: Study, form: ItemsForm, table: Any) -> dict[str, Any]:
    """What includes/preview.html shows, for a table that is not saved yet."""
    notes = list(form.notes)
    items = item_lists.read_items(get_kind(study.kind), table, notes)
    if len(notes) > NOTES_SHOWN:
        notes[NOTES_SHOWN:] = [f"and {len(notes) - NOTES_SHOWN:,} more such notes"]
    estimate = planning.estimate(study, items)
    return {
        "table": item_table(study, items[:PREVIEWED]),
        "roles": dict(Counter(str(item.role) for item in items)),
        "unseen": max(len(items) - PREVIEWED, 0),
        "notes": notes,
        "composition": get_kind(study.kind).composition_note(study),
        "origin": form.origin,
        "estimate": estimate,
    }


def download(request: HttpRequest, study: Study) -> StreamingHttpResponse:
    return table_response(item_lists.items_frame(study), f"{study.slug}-items.csv")


def replace(request: HttpRequest, study: Study) -> HttpResponse:
    form = ItemsForm(
        get_kind(study.kind), study.language, user=request.user, **frame.posted(request)
    )
    shown = {}
    if form.is_valid():
        try:
            if form.shown and "save" in request.POST:
                item_editing.replace_items(study, form.frame, request.user, origin=form.origin)
                form.release()
                messages.success(request, "Replaced the items.")
                return frame.back("items", study.pk)
            shown = preview(study, form, form.frame)
        except InputError as error:
            form.add_error(None, frame.sentence(error))
    return frame.study_page(request, study, "replace_items", "items", form=form, preview=shown)


def add(request: HttpRequest, study: Study) -> HttpResponse:
    from pandas import DataFrame

    form = AddForm(study, **frame.posted(request))
    if frame.submit(
        form, lambda: item_editing.add_items(study, DataFrame([form.cleaned_data]), request.user)
    ):
        messages.success(request, "Added it.")
        return frame.back("add_items" if "another" in request.POST else "items", study.pk)
    return frame.study_page(request, study, "add_items", "items", form=form)


@require_POST
def remove(request: HttpRequest, study: Study) -> HttpResponse:
    key = request.POST.get("key", "")
    frame.attempt(
        request, lambda: item_editing.remove_item(study, key, request.user), "Removed it."
    )
    return redirect(f"{frame.url('items', study.pk)}?{request.GET.urlencode()}")


@require_POST
def add_ready_made(request: HttpRequest, study: Study) -> HttpResponse:
    add_checks = partial(item_editing.add_ready_made_checks, study, request.user)
    frame.attempt(request, add_checks, "Added the ready-made checks. They are model-written.")
    return frame.back("items", study.pk)
