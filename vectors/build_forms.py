"""A form for each way of building a model. A source is never a path of the server."""

from typing import Any, ClassVar

from django import forms

from benchmarks.norms import norms_field, visible_norms
from vectors.background import HubName
from vectors.forms import MOST_FREQUENT, NewModelForm, hub_name_field, table_field
from vectors.hub_models import clean_hub_name
from vectors.models import StoredModel
from wordjury.sources.catalogue import CATALOGUE
from wordjury_base.forms import language_field

BUILD_FORMS: dict[str, type["BuildForm"]] = {}
_UPLOAD = "_file"


def _resource(label: str, kind: str, *, optional: bool = False) -> forms.Field:
    """A choice from the catalogue. The field of the same name and `_file` takes its place."""
    choices = [(name, one.title) for name, one in CATALOGUE.items() if one.kind == kind]
    choices = [("", "None"), *choices] if optional else choices
    return forms.ChoiceField(label=label, choices=choices, required=not optional)


def _upload(what: str, help_text: str) -> forms.Field:
    return forms.FileField(label=f"Or upload your own {what}", required=False, help_text=help_text)


def _number(label: str, help_text: str, most: int, least: int = 1) -> forms.Field:
    return forms.IntegerField(
        label=label, required=False, min_value=least, max_value=most, help_text=help_text
    )


def _thesaurus_file() -> forms.Field:
    return _upload("thesaurus", "A table of word and class, the class as a path such as 1/4/27.")


def _wordnet_file() -> forms.Field:
    return _upload("WordNet", "Its database files in a zip.")


def _level() -> forms.Field:
    text = "Cut the class tree this many steps below its root. Leave empty for its usual classes."
    return _number("Thesaurus level", text, 50)


class _SeveralInput(forms.FileInput):
    allow_multiple_selected = True


class _SeveralFiles(forms.FileField):
    widget = _SeveralInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        one = super().clean
        return [one(file, initial) for file in data or [None]]


class BuildForm(NewModelForm):
    """Its further fields are named as the builder's keywords. Those in `sources` name files."""

    method: ClassVar[str]
    title: ClassVar[str]
    sources: ClassVar[tuple[str, ...]] = ("source", "thesaurus")

    def __init_subclass__(cls) -> None:
        BUILD_FORMS[cls.method] = cls

    def __init__(self, user: Any, **sent: Any) -> None:
        super().__init__(**sent)
        self.initial["name"] = f"{self.title} model"
        self.order_fields(
            [name for name in self.fields if name not in ("description", "score_now")]
        )

    def arguments(self) -> dict[str, Any]:
        """What `background.start_build` takes."""
        data = dict(self.cleaned_data)
        about = {name: data.pop(name) for name in NewModelForm.base_fields}
        chosen = {name: data.pop(name, None) for name in self.sources}
        sources = {name: data.pop(name + _UPLOAD, None) or one for name, one in chosen.items()}
        return about | {
            "sources": {name: source for name, source in sources.items() if source},
            "options": {name: value for name, value in data.items() if value not in (None, "")},
        }


class DictionaryForm(BuildForm):
    method, title = "dictionary", "Dictionary"
    sources = ("source", "thesaurus", "norms")

    source = _resource("Dictionary", "wordnet")
    source_file = _upload("dictionary", "A table of word and definition, or a WordNet in a zip.")
    thesaurus = _resource("Thesaurus to merge the features by", "thesaurus", optional=True)
    thesaurus_file = _thesaurus_file()
    level = _level()
    dimensions = _number("Dimensions", "Reduce by SVD; Kasahara used 136. Empty keeps all.", 2000)
    norms = _resource("Keep only the familiar words of", "norms", optional=True)
    norms_file = _upload("familiarity ratings", "A table of word and familiarity; above 5 is kept.")
    frequent = _number("Keep only this many frequent words", "Empty keeps all.", MOST_FREQUENT)
    literal = forms.BooleanField(label="Use raw counts, as the paper prints it", required=False)
    language = table_field("language")
    encoding = table_field("encoding")

    def __init__(self, user: Any, **sent: Any) -> None:
        super().__init__(user, **sent)
        if visible_norms(user).exists():
            hint = "Collected or imported here; above 5 is kept."
            self.fields["own_norms"] = norms_field(user, "Or those of your own norms", hint)
            names = [name for name in self.fields if name != "own_norms"]
            self.order_fields([*names[: names.index("norms") + 1], "own_norms"])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        own = data.pop("own_norms", None)
        return data | {"norms": own} if own else data


class CorpusForm(BuildForm):
    method, title = "corpus", "Corpus"

    source = _SeveralFiles(
        label="Text files", help_text="Plain text or CoNLL-U, which may be gz, bz2, xz or zip."
    )
    language = table_field("language")
    unit = forms.ChoiceField(
        label="Count words that share",
        choices={
            "window": "A window of a few words",
            "sentence": "A sentence",
            "line": "A line, as a document",
            "file": "A file, as a document",
            "dependency": "A dependency relation, in CoNLL-U",
        },
    )
    window = _number("Window", "Words on each side; Tóth used 1. Empty takes the default.", 50)
    weighting = forms.ChoiceField(
        required=False,
        choices={
            "": "The default for these counts",
            "ppmi": "Positive PMI",
            "pmi": "PMI",
            "tfidf": "tf-idf",
            "count": "Raw counts",
        },
    )
    dimensions = _number("Dimensions", "Of the SVD: 300 if empty, and 0 for no SVD.", 2000, 0)
    lemmas = forms.BooleanField(label="Count inflected forms as one", required=False, initial=True)
    tokenised = forms.BooleanField(label="The text is split into words already", required=False)
    encoding = table_field("encoding")


class TaxonomyForm(BuildForm):
    method, title = "taxonomy", "WordNet"

    source = _resource("WordNet", "wordnet")
    source_file = _wordnet_file()
    measure = forms.ChoiceField(
        choices={"path": "Shortest path", "resnik": "Resnik's information content"}
    )
    pos = forms.ChoiceField(label="Senses", choices={"nvar": "All", "n": "Nouns only"})


class ThesaurusForm(BuildForm):
    method, title = "thesaurus", "Thesaurus"

    source = _resource("Thesaurus", "thesaurus")
    source_file = _thesaurus_file()
    level = _level()
    language = table_field("language")
    encoding = table_field("encoding")


class EncoderForm(BuildForm):
    method, title = "encoder", "Encoder"
    sources = ("source",)

    source = hub_name_field()
    layer = _number("Layer", "0 is the embeddings. Empty takes the model's own vectors.", 9999, 0)
    language = language_field("Its 50,000 most frequent words are encoded. Empty is English.")

    def clean_source(self) -> HubName:
        return HubName(clean_hub_name(self.cleaned_data["source"]))


class FusedForm(BuildForm):
    method, title = "fused", "Fused"
    sources = ("source", "thesaurus", "other", "context")

    source = _resource("WordNet", "wordnet")
    source_file = _wordnet_file()
    thesaurus = _resource("Thesaurus", "thesaurus", optional=True)
    thesaurus_file = _thesaurus_file()
    other: forms.ModelChoiceField = forms.ModelChoiceField(
        None,
        label="Combine with",
        required=False,
        empty_label="No other model",
        help_text="One of your encoder or corpus models.",
    )
    context = forms.CharField(
        label="Read sentences with",
        required=False,
        max_length=300,
        help_text="A masked language model on Hugging Face, such as google-bert/bert-base-uncased, "
        "to rank substitutes for a word in its sentence. The server downloads it.",
    )

    def __init__(self, user: Any, **sent: Any) -> None:
        super().__init__(user, **sent)
        self.initial["thesaurus"] = "roget"
        dense = StoredModel.objects.visible_to(user).filter(exportable=True)
        self.fields["other"].queryset = dense  # type: ignore[attr-defined]

    def clean_context(self) -> HubName | None:
        name = self.cleaned_data["context"]
        return HubName(clean_hub_name(name)) if name else None
