"""What the API for models and results takes and gives."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from benchmarks.models import GoldStandard
from benchmarks.norms import visible_norms
from benchmarks.serializers import language_field
from vectors.forms import MOST_FREQUENT
from vectors.hub_models import clean_hub_name, clean_layer
from vectors.language_models import HERE, USES
from vectors.models import Evaluation, StoredModel

_LAST_ID = 2**63 - 1


class ModelSerializer(serializers.ModelSerializer):
    class Meta:
        model = StoredModel
        fields = ["id", "name", "description", "kind", "language", "words", "dimensions", "size"]
        fields += ["scores_pairs", "ranks", "exportable", "recipe", "fitted_on", "notes", "created"]
        fields += ["simulated"]


class ModelUploadSerializer(serializers.Serializer):
    file = serializers.FileField()
    name = serializers.CharField(max_length=200, required=False)
    description = serializers.CharField(max_length=2000, required=False, allow_blank=True)
    language = language_field()
    encoding = serializers.CharField(max_length=30, required=False)
    score_now = serializers.BooleanField(default=False, help_text="Score it on your standards.")
    columns = serializers.JSONField(
        required=False, help_text='For a table: each role\'s column, as {"score": "cosine"}.'
    )

    def validate_columns(self, columns: Any) -> dict[str, str]:
        return serializers.DictField(child=serializers.CharField()).run_validation(columns)


class HubModelSerializer(ModelUploadSerializer):
    file = encoding = columns = None  # type: ignore[assignment]
    hub_name = serializers.CharField(max_length=300, help_text="Its name on Hugging Face.")
    layer = serializers.CharField(max_length=10, required=False, help_text="From 0, or `all`.")

    def validate_hub_name(self, text: str) -> str:
        return clean_hub_name(text)

    def validate_layer(self, text: str) -> int | str | None:
        return clean_layer(text)


class LanguageModelSerializer(serializers.Serializer):
    server = serializers.CharField(help_text=f"A server's label, or `{HERE}`. Never an address.")
    model = serializers.CharField(max_length=200, help_text="Its name there.")
    use = serializers.ChoiceField(list(USES), default="chat")
    name = serializers.CharField(max_length=200, required=False)
    description = serializers.CharField(max_length=2000, required=False)
    ask = serializers.CharField(max_length=40, required=False, help_text="Such as `vote`.")
    prompt = serializers.CharField(required=False, help_text="With places such as {word1}.")
    scale = serializers.CharField(max_length=20, required=False, help_text="Such as `1-7`.")
    max_tokens = serializers.IntegerField(min_value=1, required=False)
    seed = serializers.IntegerField(min_value=0, required=False)


class DownloadQuerySerializer(serializers.Serializer):
    form = serializers.ChoiceField(["wjm", "bin", "txt"], default="wjm")


class NeighboursQuerySerializer(serializers.Serializer):
    word = serializers.CharField(max_length=200)
    count = serializers.IntegerField(min_value=1, max_value=10_000, default=10)


class NeighbourSerializer(serializers.Serializer):
    word = serializers.CharField()
    similarity = serializers.FloatField(allow_null=True)
    score = serializers.FloatField(help_text="What the model ranks by.")


class EvaluationSerializer(serializers.ModelSerializer):
    model_name = serializers.CharField(source="model.name")
    standard_name = serializers.StringRelatedField(source="standard")  # type: ignore[var-annotated]
    frequent = serializers.IntegerField(source="options.frequent", default=0)
    lemmas = serializers.BooleanField(source="options.lemmas", default=False)
    phrases = serializers.BooleanField(source="options.phrases", default=False)
    marks = serializers.ListField(child=serializers.CharField())
    figures = serializers.DictField(help_text="As `wordjury evaluate --json` gives them.")

    class Meta:
        model = Evaluation
        fields = ["id", "model", "model_name", "standard", "standard_name"]
        fields += ["frequent", "lemmas", "phrases", "score", "marks", "figures", "created"]

    def to_representation(self, result: Evaluation) -> dict[str, Any]:
        """In CSV, each figure has a column."""
        data = super().to_representation(result)
        if self.context["request"].accepted_renderer.format != "csv":
            return data
        from wordjury.evaluation import flat_summary

        figures = flat_summary(data.pop("figures"))
        del data["marks"]
        return data | {key: value for key, value in figures.items() if key not in data}


class EvaluationQuerySerializer(serializers.Serializer):
    model = serializers.IntegerField(min_value=1, max_value=_LAST_ID, required=False)
    standard = serializers.IntegerField(min_value=1, max_value=_LAST_ID, required=False)


@extend_schema_field(int)
class _Visible(serializers.PrimaryKeyRelatedField):
    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(max_value=_LAST_ID), **options)

    def get_queryset(self) -> Any:
        rows: Any = super().get_queryset()
        return rows.visible_to(self.context["request"].user)


def _ids(model: Any) -> serializers.ListField:
    child = _Visible(queryset=model.objects.all())
    return serializers.ListField(child=child, min_length=1, max_length=1000)


class ScoringSerializer(serializers.Serializer):
    models = _ids(StoredModel)
    standards = _ids(GoldStandard)
    calls = serializers.IntegerField(
        min_value=0,
        default=0,
        help_text="The most calls to language models that you agree to. If it takes more, the "
        "reply is 400, with their number as `calls`.",
    )
    frequent = serializers.IntegerField(min_value=0, max_value=MOST_FREQUENT, default=0)
    norms_id = serializers.IntegerField(
        min_value=1,
        max_value=_LAST_ID,
        required=False,
        help_text="Retrieve only its familiar words.",
    )
    min_familiarity = serializers.FloatField(default=5)
    lemmas = serializers.BooleanField(default=False)
    phrases = serializers.BooleanField(default=False)

    def validate_norms_id(self, pk: int) -> int:
        if not visible_norms(self.context["request"].user).filter(pk=pk).exists():
            raise serializers.ValidationError("You have no norms with this id.")
        return pk


class TableQuerySerializer(serializers.Serializer):
    table = serializers.SlugField(
        default="per_item",
        help_text="For synonyms also ranks and retrieved; for a language model, replies.",
    )


class RowSerializer(serializers.Serializer):
    """Its columns depend on the table and on the kind of standard."""


class PairedTestSerializer(serializers.Serializer):
    first = serializers.CharField()
    second = serializers.CharField()
    difference = serializers.FloatField()
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField()
    shared_difference = serializers.FloatField(allow_null=True)
    shared_p_value = serializers.FloatField(allow_null=True)
    p_holm = serializers.FloatField()
    significant = serializers.BooleanField()
    items_needed = serializers.FloatField(allow_null=True)
