"""A new study from a preset or a copy, with its items and its cost shown before it is saved."""

from copy import deepcopy
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from survey.admin import frame, items
from survey.admin.item_form import ItemsForm
from survey.admin.settings import ERRORS, HELP, checks_field
from survey.design import editing, item_editing, item_lists, presets, studies
from survey.kinds import get_kind, kind_for
from survey.models import Question, Study
from survey.models.wording import copy_wording
from wordjury.errors import InputError
from wordjury_base.admin_tools import visible_or_404

if TYPE_CHECKING:
    from pandas import DataFrame


class DesignForm(forms.ModelForm):
    checks = checks_field()

    class Meta:
        model = Study
        fields = ["title", "language", "panel", "share_size", "hourly_pay", "rehearsal", "slug"]
        fields += ["pass_mark"]
        help_texts = HELP | {
            "title": "Participants see it. Left as it is, a preset’s title follows the language.",
            "slug": "Leave empty to make it from the title.",
        }
        error_messages = ERRORS

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(label_suffix="", **kwargs)
        self.fields["slug"].required = False
        if self.instance.pass_mark is None:  # A copy with other items may need to drop its own.
            del self.fields["pass_mark"]
        self.kind = get_kind(self.instance.kind)
        for name in self.kind.first_settings:
            field = self.fields[name] = deepcopy(self.kind.settings_form.base_fields[name])
            field.initial, field.required = self.instance.options[name], False

    def first_settings(self) -> list[forms.BoundField]:
        return [self[name] for name in self.kind.first_settings]

    def clean(self) -> dict[str, Any]:
        """A setting that a page did not send stays the preset's."""
        sent = self.cleaned_data.keys() & self.kind.first_settings & self.data.keys()
        try:
            chosen = self.instance.options | {name: self.cleaned_data[name] for name in sent}
            self.instance.options = self.kind.read_options(chosen)
        except InputError as error:
            self.add_error(None, frame.sentence(error))
        super().clean()
        return self.cleaned_data

    def clean_slug(self) -> str:
        title = self.cleaned_data.get("title", "")
        return str(self.cleaned_data["slug"] or studies.free_slug(title, self.instance.kind))


class _Start:
    """What a new study begins as: an unsaved study, perhaps with items and questions."""

    any_variant = False

    def __init__(self, request: HttpRequest) -> None:
        self.original: Study | None = None
        if "copy" in request.GET:
            self.original = original = visible_or_404(request, _copyable(), request.GET["copy"])
            self.label, self.checks = f"A copy of “{original}”", False
            self.study = editing.unsaved_copy(original)
            self.items = item_lists.items_frame(original)
            self.questions = list(original.questions.all())
            return
        kind, preset = presets.all_presets()[request.GET["preset"]]
        self.label, self.checks = preset.label, preset.checks
        self.any_variant = preset.any_variant
        self.items = presets.preset_items(kind, preset)
        self.questions = [Question(type=type) for type in preset.questions]
        self.study = Study(
            kind=kind.name,
            title=kind.titles[preset.language],
            language=preset.language,
            panel=kind.paper_panel,
            share_size=kind.share_size,
            options=kind.read_options(preset.options),
        )

    def create(self, table: "DataFrame", user: Any, origin: str, *, checks: bool) -> Study:
        kind, settings = self.study.kind, editing.settings_of(self.study)
        origin = origin or self.label
        made = editing.create(kind, table, user, origin, self.questions, checks=checks, **settings)
        if self.original:
            copy_wording(self.original, made)
        return made


def _copyable() -> Any:
    return Study.objects.exclude(state=Study.State.DELETING)


def new_study(request: HttpRequest) -> HttpResponse:
    if "copy" not in request.GET and request.GET.get("preset") not in presets.all_presets():
        own = _copyable().visible_to(request.user).only("title")
        return frame.page(
            request, "choose", title="New study", groups=presets.by_aim(), copyable=own[:200]
        )
    start = _Start(request)
    study, sent = start.study, frame.posted(request)
    begun_in = study.language
    design = DesignForm(instance=study, initial={"checks": start.checks}, **sent)
    described = design.is_valid()
    form = ItemsForm(
        get_kind(study.kind),
        study.language,
        start.items,
        any_variant=start.any_variant,
        user=request.user,
        **sent,
    )
    shown = {}
    if form.is_valid() and described and form.frame is not None:
        study.kind = kind_for(study.kind, form.frame).name
        if "language" in design.changed_data and "title" not in design.changed_data:
            study.title = presets.title_in(study.shown_language, study.kind, study.title)
        table = item_editing.with_translated_checks(study, form.frame, begun_in)
        checks = design.cleaned_data["checks"]
        try:
            if form.shown and "save" in request.POST:
                made = start.create(table, request.user, form.origin, checks=checks)
                form.release()
                messages.success(request, "Created the study. Nobody can join until you open it.")
                return frame.back("change", made.pk)
            asked = item_editing.with_ready_made_checks(study, table) if checks else table
            shown = items.preview(study, form, asked)
        except InputError as error:
            form.add_error(None, frame.sentence(error))
    context = {"design": design, "form": form, "preview": shown, "start": start, "study": study}
    return frame.page(request, "new", title="New study", **context)
