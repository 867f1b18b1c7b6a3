"""What the API says of a standard, and what it takes to make one."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

from django.contrib.auth import get_user_model
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.holdings import holdings, settings_of
from benchmarks.kinds import kind_modules
from benchmarks.models import DEPOSIT_FIELDS, GoldStandard
from survey.models import Study
from survey.models.study import MAX_PANEL
from wordjury.language.codes import LANGUAGE_CODE
from wordjury.standards import all_types
from wordjury.tasks import all_tasks
from wordjury.tasks.base import Setting

_SETTING_FIELDS = {
    int: serializers.IntegerField,
    float: serializers.FloatField,
    bool: serializers.BooleanField,
    str: serializers.CharField,
}


def valid(shape: type[serializers.Serializer], request: Request, data: Any) -> dict[str, Any]:
    serializer = shape(data=data, context={"request": request})
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def language_field() -> serializers.RegexField:
    return serializers.RegexField(LANGUAGE_CODE, max_length=20, required=False)


class StandardSerializer(serializers.ModelSerializer):
    average_rater = serializers.FloatField(source="baselines.average_rater", allow_null=True)
    ceiling = serializers.FloatField(source="baselines.ceiling", allow_null=True)

    class Meta:
        model = GoldStandard
        fields = ["id", "name", "version", "series", "kind", "language", "size", "simulated"]
        fields += ["credit", "created", "baselines", "average_rater", "ceiling", "contributors"]
        fields += ["erased", "content_hash", "software", *DEPOSIT_FIELDS]


class ReportSerializer(StandardSerializer):
    statistics = serializers.JSONField(source="files.published.statistics")
    record = serializers.JSONField(source="files.published.record")
    notes = serializers.ListField(source="files.published.notes", child=serializers.CharField())
    methods = serializers.ListField(source="files.published.methods", child=serializers.CharField())
    files = serializers.ListField(source="files.makers", child=serializers.CharField())

    class Meta(StandardSerializer.Meta):
        fields = [*StandardSerializer.Meta.fields, "statistics", "recipe", "record", "notes"]
        fields += ["methods", "files"]

    def to_representation(self, instance: Any) -> dict[str, Any]:
        from benchmarks.bundle import Files

        instance.files = Files(instance)
        return super().to_representation(instance)


class DepositSerializer(serializers.ModelSerializer):
    class Meta:
        model = GoldStandard
        fields = DEPOSIT_FIELDS


class ImportSerializer(serializers.Serializer):
    file = serializers.FileField()
    holds = serializers.ChoiceField(list(holdings()), default="standard")
    name = serializers.CharField(max_length=200, required=False)
    credit = serializers.CharField(max_length=2000, required=False)
    language = language_field()
    encoding = serializers.CharField(max_length=30, required=False)
    score = serializers.CharField(
        max_length=200, required=False, help_text="The score's column, where several could be."
    )
    columns = serializers.JSONField(
        required=False, help_text='The header or number of any column, as in {"word1": "left"}.'
    )
    uses = serializers.FileField(required=False, help_text="The sentences of DURel's judgments.")
    header = serializers.BooleanField(
        allow_null=True, default=None, help_text="Whether the first row names the columns."
    )
    layout = serializers.CharField(max_length=30, required=False, help_text="A known layout.")
    raters = serializers.CharField(
        max_length=2000, required=False, help_text="The columns of one person each, as in r1:r10."
    )
    missing = serializers.ListField(
        child=serializers.CharField(max_length=200),
        required=False,
        help_text="What the table writes where there is no answer.",
    )
    keep = serializers.ListField(
        child=serializers.CharField(max_length=200),
        required=False,
        help_text="Further columns that describe the items, to be kept and published.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        return _setting_fields() | super().get_fields()

    def validate_columns(self, columns: Any) -> dict[str, str]:
        headers = serializers.DictField(child=serializers.CharField(allow_blank=True))
        return headers.run_validation(columns)

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        from wordjury.tables import Upload
        from wordjury.tables.limits import UPLOAD_BYTES

        for name in data.keys() & {"file", "uses"}:
            if data[name].size > UPLOAD_BYTES:
                limit = f"A table can be at most {UPLOAD_BYTES // 2**20} MB."
                raise serializers.ValidationError({name: limit})
            data[name] = Upload(data[name].name, data[name].read())
        if "score" in data:
            data["columns"] = data.get("columns", {}) | {"score": data.pop("score")}
        return data


def _setting_fields() -> dict[str, serializers.Field]:
    """Tasks may share a setting's name. Its field takes any one's choices, and a recipe its own."""
    merged: dict[str, Setting] = {}
    for one in dict.fromkeys(one for holds in holdings() for one in settings_of(holds)):
        if (earlier := merged.get(one.name)) and earlier.choices and one.choices:
            choices = tuple(dict.fromkeys([*earlier.choices, *one.choices]))
            one = replace(one, choices=choices, help=f"{earlier.help}; or {one.help}")
        merged[one.name] = one
    return {name: _setting_field(one) for name, one in merged.items()}


def _setting_field(setting: Setting) -> serializers.Field:
    about: dict[str, Any] = {"required": False, "help_text": setting.help}
    if setting.choices:
        return serializers.ChoiceField(setting.choices, **about)
    field = _SETTING_FIELDS[setting.type]
    if not isinstance(setting.metavar, tuple):
        return field(**about)
    length = len(setting.metavar)
    return serializers.ListField(child=field(), min_length=length, max_length=length, **about)


@extend_schema_field(str)
class _OwnStudy(serializers.SlugRelatedField):
    def get_queryset(self) -> Any:
        return Study.objects.visible_to(self.context["request"].user)


class FromStudySerializer(serializers.Serializer):
    study = _OwnStudy(slug_field="slug", help_text="The name in its link.")


class FreezeSerializer(FromStudySerializer):
    name = serializers.CharField(max_length=200, required=False)
    keep = serializers.ListField(
        child=serializers.CharField(max_length=200),
        required=False,
        help_text="The items' further columns to publish. By default those of the last version, "
        "or any of pos, familiarity, recalled and origin.",
    )

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for module in kind_modules("api"):
            fields |= deepcopy(getattr(module, "FREEZE_FIELDS", {}))
        return fields | {"method": _setting_fields()["method"]}


class FollowUpSerializer(FromStudySerializer):
    slug = serializers.SlugField(max_length=60, required=False)
    title = serializers.CharField(max_length=200, required=False)
    panel = serializers.IntegerField(min_value=1, max_value=MAX_PANEL, required=False)
    checks = serializers.BooleanField(default=True, help_text="Add ready-made attention checks.")
    collaborators = serializers.SlugRelatedField(
        slug_field="username",
        queryset=get_user_model().objects.filter(is_staff=True, is_active=True),
        many=True,
        required=False,
        help_text="The user names of those who may see the vote besides you. By default nobody.",
    )

    @classmethod
    def made_by(cls, make: Callable[..., Study], request: Request) -> Response:
        """The reply to a call that has `make` turn a study's answers into a vote."""
        sent = valid(cls, request, request.data)
        vote = make(sent.pop("study"), request.user, **sent)
        return Response(NewVoteSerializer(vote).data, status=201)


class NewVoteSerializer(serializers.ModelSerializer):
    class Meta:
        model = Study
        fields = ["id", "slug", "title"]


def _table_names() -> list[str]:
    tasks = [task for task in all_tasks().values() if task.standard_type]
    names = ["table", *(name for task in tasks for name in task.listings), "without_exclusions"]
    names += [name for one in all_types().values() for name in one.companions]
    return list(dict.fromkeys(names))


class StandardTableSerializer(serializers.Serializer):
    table = serializers.ChoiceField(_table_names(), default="table")


class StandardFileSerializer(serializers.Serializer):
    name = serializers.CharField(
        required=False, help_text="One of the standard's `files`. Without it, all of them as a zip."
    )


class StandardRowSerializer(serializers.Serializer):
    """One row. The download's codebook explains its columns."""

    simulated = serializers.BooleanField(required=False)
