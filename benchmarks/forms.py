"""What researchers fill in to import a table, and to share a vote."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.auth import get_user_model
from django.forms.utils import pretty_name
from django.utils.text import capfirst

from benchmarks.holdings import holdings, settings_of
from wordjury.errors import InputError
from wordjury.fields import Layout
from wordjury.reading import Reading
from wordjury.tasks import get_task, task_layouts
from wordjury.tasks.base import Setting
from wordjury_base.models import Owned
from wordjury_base.table_form import ROWS_SHOWN, TableForm
from wordjury_base.wording import role_label

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.tables import Preview, Upload


_FIELDS: dict[type, type[forms.Field]] = {
    int: forms.IntegerField,
    float: forms.FloatField,
    bool: forms.BooleanField,
    str: forms.CharField,
}


def access_field(parent: Owned, user: Any) -> forms.ModelMultipleChoiceField:
    """Who may see a vote that `user` makes of `parent`. Those who see `parent` start ticked."""
    colleagues = get_user_model().objects.filter(is_staff=True, is_active=True).exclude(pk=user.pk)
    return forms.ModelMultipleChoiceField(
        colleagues.order_by("username"),
        label="Share the vote with",
        required=False,
        initial=[parent.owner_id, *parent.collaborators.values_list("pk", flat=True)],
        widget=forms.CheckboxSelectMultiple,
        help_text="You will own it. Those ticked can see and change it, and nobody else can.",
    )


def _preview(source: "Upload", holds: str, reading: Reading) -> "Preview":
    from wordjury.standard_files import preview_standard
    from wordjury.tables import preview_table

    if holds == "standard":
        return preview_standard(source, **reading)
    return preview_table(source, task_layouts(holds), **reading)


def ask_at_once(source: "Upload", holds: str, reading: Reading) -> None:
    """Raise the question that importing would. Any other refusal is left to the job."""
    from wordjury.tables import Question

    try:
        question = _preview(source, holds, reading).question
    except InputError as error:
        question = error if isinstance(error, Question) else None
    if question:
        raise question


class ImportForm(TableForm):
    deciding = (*TableForm.deciding, "holds")

    holds = forms.ChoiceField(
        label="The table holds", choices=holdings, initial="standard", widget=forms.RadioSelect
    )
    name = forms.CharField(
        max_length=200,
        required=False,
        help_text="By default the file's name, unless the file tells of single people.",
    )
    credit = forms.CharField(
        max_length=2000, required=False, help_text="Who made the judgments, and how to cite them."
    )
    keep = forms.CharField(
        label="Further columns to keep",
        max_length=2000,
        required=False,
        help_text="Headers that describe the items, with commas between, such as POS. They are "
        "published. Any other column is left out, since it could identify somebody.",
    )

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        sent = self.data.get("holds", "")
        self.holding = sent if sent in holdings() else "standard"
        self.inputs = {setting: _inputs(setting) for setting in settings_of(self.holding)}
        for fields in self.inputs.values():
            self.fields.update(fields)

    def clean(self) -> dict[str, Any]:
        for fields in self.inputs.values():
            empty = [name for name in fields if self.cleaned_data.get(name) is None]
            if 0 < len(empty) < len(fields):
                self.add_error(empty[0], "Give this too, or leave the others empty.")
        return super().clean()

    def setting_fields(self) -> list[forms.BoundField]:
        return [self[name] for fields in self.inputs.values() for name in fields]

    def look(self, source: "Upload", reading: Reading) -> "Preview":
        return _preview(source, self.holding, reading)

    def kind(self) -> tuple[Layout, ...]:
        return task_layouts(self.holding)

    def read(self, source: "Upload", reading: Reading) -> "tuple[DataFrame, tuple[str, ...]]":
        from wordjury.standard_files import read_standard

        if self.holding != "standard":
            self.read_as = get_task(self.preview.kind if self.preview else self.holding).label
            return super().read(source, reading)
        standard = read_standard(source, **reading)
        self.read_as = standard.type.layout.name
        return standard.table, standard.notes

    def sample(self) -> dict[str, list[Any]]:
        """The first rows of what will be imported, in the columns that have a role."""
        assert self.frame is not None and self.preview
        known = {*self.preview.roles, *(column.role for column in self.preview.columns)}
        roles = [name for name in self.frame if known & {name, name.rstrip("0123456789")}]
        first = self.frame[roles].head(ROWS_SHOWN).round(3).astype(object).fillna("")
        return {"labels": list(map(role_label, roles)), "rows": first.to_numpy().tolist()}

    def options(self) -> dict[str, Any]:
        """For `background.import_file`."""
        data = self.cleaned_data
        chosen = {name: data[name] for name in ("holds", "name", "credit")}
        chosen["keep"] = [name.strip() for name in data["keep"].split(",") if name.strip()]
        for setting, fields in self.inputs.items():
            values = [data[name] for name in fields]
            if values[0] not in (None, ""):
                chosen[setting.name] = values if len(values) > 1 else values[0]
        return chosen | self.reading()


def _inputs(setting: Setting) -> dict[str, forms.Field]:
    """The field for a task's setting, or one for each of its values."""
    label, hint = pretty_name(setting.name), f"{capfirst(setting.help)}."
    if setting.choices:
        choices = [(choice, capfirst(choice)) for choice in setting.choices]
        field = forms.ChoiceField(label=label, choices=choices, required=False, help_text=hint)
        return {setting.name: field}
    make = _FIELDS[setting.type]
    if not isinstance(setting.metavar, tuple):
        return {setting.name: make(label=label, required=False, help_text=hint)}
    return {
        f"{setting.name}_{part}": make(label=f"{label}: {part}", required=False, help_text=hint)
        for part in map(str.lower, setting.metavar)
    }
