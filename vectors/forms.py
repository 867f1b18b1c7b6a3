"""The forms that upload a model, score it, and put its words to use."""

from copy import deepcopy
from itertools import product
from typing import Any

from django import forms

from benchmarks.forms import access_field
from benchmarks.models import GoldStandard
from benchmarks.norms import norms_field, visible_norms
from vectors.hub_models import clean_hub_name, clean_layer
from vectors.models import (
    MOST_SIDE_BY_SIDE,
    NAME_LENGTH,
    Evaluation,
    StoredModel,
    free_name,
    tell_apart,
)
from vectors.scoring import DEPTH, suits
from wordjury_base.forms import MergingForm, colleagues_for, language_field
from wordjury_base.table_form import TableForm

MOST_FREQUENT = 20_000_000


def table_field(name: str) -> forms.Field:
    """The `language` or `encoding` field, as every form that reads a table has it."""
    return deepcopy(TableForm.base_fields[name])


class AboutForm(MergingForm, forms.ModelForm):
    """What can be changed of a stored model."""

    language = table_field("language")

    class Meta:
        model = StoredModel
        fields = ["name", "description", "language", "collaborators"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        colleagues: Any = self.fields["collaborators"]
        colleagues.queryset = colleagues_for(self.instance)
        if self.instance.study_id:  # It is shared by sharing the study.
            del self.fields["collaborators"]

    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if (free := free_name(name, self.instance.owner_id, but=self.instance.pk)) != name:
            raise forms.ValidationError(f"Another model has this name. Try “{free}”.")
        return name


class NewModelForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH, help_text="Leaderboards show it.")
    description = forms.CharField(
        required=False,
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="Where it comes from, and how to cite it.",
    )
    score_now = forms.BooleanField(label="Score it on my standards", required=False, initial=True)


class UploadForm(NewModelForm):
    file = forms.FileField(
        label="Model file",
        help_text="Vectors in word2vec, GloVe or fastText format, plain or compressed; "
        "a model from “wordjury build”; or a table of word1, word2, score or of "
        "stimulus, word, rank.",
    )
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Leave empty to use the file's name."
    )
    language = table_field("language")
    encoding = table_field("encoding")
    field_order = ["file", "name", "description", "language", "encoding"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        return data | {name: data.get(name) or None for name in ("language", "encoding")}


def hub_name_field() -> forms.Field:
    return forms.CharField(
        label="Name on Hugging Face",
        max_length=300,
        help_text="Such as sentence-transformers/all-MiniLM-L6-v2. The server downloads it.",
    )


class HubForm(NewModelForm):
    hub_name = hub_name_field()
    layer = forms.CharField(
        required=False,
        max_length=10,
        help_text="0 is the embeddings. “all” adds a model for each layer, and plots their scores. "
        "Leave empty for a sentence model's own vectors, or any other model's last layer.",
    )
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Leave empty to use its own name."
    )
    language = language_field("Such as en or hu. Leave empty for a model of several languages.")
    field_order = ["hub_name", "layer", "name", "description", "language"]

    def clean_hub_name(self) -> str:
        return clean_hub_name(self.cleaned_data["hub_name"])

    def clean_layer(self) -> int | str | None:
        return clean_layer(self.cleaned_data["layer"])


def _several(queryset: Any, label: str, **options: Any) -> forms.ModelMultipleChoiceField:
    nothing = {"required": "Tick at least one."}
    return forms.ModelMultipleChoiceField(
        queryset,
        label=label,
        widget=forms.CheckboxSelectMultiple,
        error_messages=nothing,
        **options,
    )


def _models_field(models: Any) -> forms.ModelMultipleChoiceField:
    tell_apart(models)
    labels = {model.pk: str(model) for model in models}
    field: Any = _several(models, "Models")
    field.label_from_instance = lambda model: labels.get(model.pk, model.name)
    return field


class ScoreForm(forms.Form):
    frequent = forms.IntegerField(
        label="Retrieve only this many of the most frequent words",
        required=False,
        min_value=1,
        max_value=MOST_FREQUENT,
        help_text="For synonym standards. It stands in for Kasahara's familiarity filter, which "
        "kept 26,371 words. Leave empty to rank every word.",
    )
    min_familiarity = forms.FloatField(label="Familiarity above", initial=5, required=False)
    lemmas = forms.BooleanField(label="Look up a missing word by its lemma", required=False)
    phrases = forms.BooleanField(
        label="Take a missing phrase as the mean of its words", required=False
    )

    def __init__(self, user: Any, data: Any) -> None:
        super().__init__(data)
        self.models = StoredModel.objects.visible_to(user)
        self.standards = GoldStandard.objects.visible_to(user)
        self.fields["models"] = _models_field(self.models)
        standards: Any = _several(self.standards, "Standards")
        standards.label_from_instance = lambda one: (
            f"{one} (simulated)" if one.simulated else str(one)
        )
        self.fields["standards"] = standards
        hint = "For synonym standards: Kasahara's familiarity filter, from norms of your own."
        self.fields["norms_id"] = norms_field(user, "Retrieve only the familiar words of", hint)
        self.order_fields(["models", "standards", "norms_id", "min_familiarity"])
        if not visible_norms(user).exists():
            del self.fields["norms_id"], self.fields["min_familiarity"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        norms, above = data.pop("norms_id", None), data.pop("min_familiarity", None)
        if norms and above is None:
            raise forms.ValidationError("Say above which rating a word is familiar.")
        return data | {"norms_id": norms.pk, "min_familiarity": above} if norms else data

    def tick(self, models: list[str], standards: list[str]) -> None:
        """Start with these ticked, and on the other side with whatever suits them."""
        offered = product(
            [one for one in self.models if str(one.pk) in models] or self.models,
            [one for one in self.standards if str(one.pk) in standards] or self.standards.newest(),
        )
        suited = [pair for pair in offered if suits(*pair)]
        self.initial["models"] = models or {model.pk for model, _ in suited}
        self.initial["standards"] = standards or {standard.pk for _, standard in suited}

    def clean_frequent(self) -> int:
        return self.cleaned_data["frequent"] or 0


class NeighboursForm(forms.Form):
    word = forms.CharField(max_length=200)

    def __init__(self, user: Any, data: Any) -> None:
        super().__init__(data)
        self.models = StoredModel.objects.visible_to(user).filter(ranks=True, words__gt=0)
        self.fields["model"] = _models_field(self.models)

    def clean_model(self) -> Any:
        if len(self.cleaned_data["model"]) > MOST_SIDE_BY_SIDE:
            raise forms.ValidationError(f"Tick at most {MOST_SIDE_BY_SIDE}.")
        return self.cleaned_data["model"]


class VoteForm(forms.Form):
    depth = forms.IntegerField(
        label="Words from each model for each stimulus", initial=10, min_value=1, max_value=DEPTH
    )

    def __init__(self, user: Any, standard: GoldStandard, newest: GoldStandard, data: Any) -> None:
        """The words come from results on `standard`, and the vote extends its `newest` version."""
        super().__init__(data)
        results = Evaluation.objects.visible_to(user).filter(standard=standard)
        self.results = results.with_proposals().listed().order_by("-score")
        # A model that answers with a set has no best words.
        ranking = [result.pk for result in self.results if "set_size" not in result.summary]
        field: Any = _several(self.results, "Models", initial=ranking)
        tell_apart(result.model for result in self.results)
        labels = {result.pk: result.label for result in self.results}
        field.label_from_instance = lambda result: labels.get(result.pk, result.label)
        self.fields["collaborators"] = access_field(newest, user)
        self.fields["results"] = field
        self.order_fields(["results"])
