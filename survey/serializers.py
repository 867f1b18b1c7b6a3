"""Studies, items, participants and responses as the researchers' API takes and gives them."""

from typing import TYPE_CHECKING, Any

from rest_framework import serializers

from survey.design import editing, questions
from survey.design.item_lists import LONGEST_CONTEXT
from survey.kinds import all_kinds, kind_choices
from survey.models import Listed, Participant, Question, Role, Study
from survey.monitoring import exports, review
from survey.participation import recruitment
from wordjury.items import LONGEST_WORD
from wordjury_base.addresses import public_base

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_PAGE = 10_000


def checked(serializer: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
    """What a request gave, or a refusal that says what is wrong with it."""
    given = serializer(*args, **kwargs)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def _word(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_WORD, required=False, **options)


def _content_fields() -> dict[str, serializers.Field]:
    fields: dict[str, serializers.Field] = {}
    for kind in all_kinds().values():
        for name in kind.shape.words:
            kinds = [one.name for one in all_kinds().values() if name in one.shape.words]
            fields[name] = _word(help_text=f"For {', '.join(kinds)}.")
        for name in kind.shape.contexts:
            fields[name] = serializers.CharField(
                max_length=LONGEST_CONTEXT, required=False, allow_blank=True
            )
    return fields


def _group_names() -> list[str]:
    return [kind.group_name for kind in all_kinds().values() if kind.deals_groups]


class ItemSerializer(serializers.Serializer):
    """An item has the words of its kind of study, and any contexts."""

    role = serializers.ChoiceField(Role.values, default=Role.REAL.value)
    expected = _word(allow_blank=True, help_text="The right answer to a check or to practice.")
    extra = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        required=False,
        help_text="Further columns, which go into the results.",
    )
    audit = serializers.BooleanField(read_only=True)
    counted = serializers.IntegerField(
        read_only=True,
        allow_null=True,
        help_text="Answers that count, so far. Null for an item that is shown in tuples.",
    )

    def validate_extra(self, extra: dict[str, str]) -> dict[str, str]:
        return {_word().run_validation(column): value for column, value in extra.items()}

    def get_fields(self) -> dict[str, serializers.Field]:
        groups = {
            name: serializers.IntegerField(source="group", read_only=True, allow_null=True)
            for name in _group_names()
        }
        return _content_fields() | super().get_fields() | groups

    def to_representation(self, instance: Listed) -> dict[str, Any]:
        rest = ("role", "expected", "extra", "audit", *_group_names(), "counted")
        own = {name: self.fields[name].get_attribute(instance) for name in rest}
        return instance.content | own


def items_table(items: list[dict[str, Any]]) -> "DataFrame":
    from pandas import DataFrame

    rows = [item.pop("extra", {}) | item for item in map(dict, items)]
    return DataFrame(rows, dtype=str).fillna("")


class ItemListSerializer(serializers.Serializer):
    items = ItemSerializer(many=True, allow_empty=False)


class StudySerializer(serializers.ModelSerializer):
    link = serializers.SerializerMethodField(help_text="For participants, Prolific or SONA.")
    kind = serializers.ChoiceField(kind_choices(), read_only=True)
    options = serializers.DictField(required=False, help_text="The settings of its kind.")
    exclusion_rules = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The flags that exclude."
    )

    class Meta:
        model = Study
        read_only_fields = ["kind", "state", "source", "created"]
        fields = ["id", "link", *read_only_fields, *editing.SETTINGS]
        fields += ["consent_version", "opened_at", "closed_at"]

    def get_link(self, study: Study) -> str:
        return recruitment.entry_url(study, public_base(self.context["request"]))


class NewStudySerializer(StudySerializer):
    kind = serializers.ChoiceField(kind_choices())
    items = ItemSerializer(many=True, allow_empty=False, write_only=True)
    checks = serializers.BooleanField(
        default=True, write_only=True, help_text="Add the language's ready-made attention checks."
    )

    class Meta(StudySerializer.Meta):
        read_only_fields = ["state", "source", "created"]
        fields = [*StudySerializer.Meta.fields, "items", "checks"]
        extra_kwargs = {"title": {"required": False}, "share_size": {"required": False}}


class QuestionSerializer(serializers.ModelSerializer):
    key = serializers.CharField(read_only=True, help_text="Its name in a participant's answers.")
    quotas = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=999_999),
        required=False,
        help_text="The most people who may give each answer.",
    )

    class Meta:
        model = Question
        fields = ["id", "key", *questions.FIELDS]


class StateSerializer(serializers.Serializer):
    state = serializers.ChoiceField(["open", "paused", "closed"])
    force = serializers.BooleanField(
        default=False, help_text="Open it in two languages, or close it on people who are at work."
    )


class KeepSerializer(serializers.Serializer):
    participants = serializers.ListField(
        child=serializers.CharField(),
        allow_empty=False,
        max_length=MAX_PAGE,
        help_text="Their pseudonyms.",
    )


class ExcludeSerializer(KeepSerializer):
    reason = serializers.CharField(
        max_length=review.MAX_REASON, help_text="For the study's own exports; never published."
    )


class ProgressSerializer(serializers.Serializer):
    started = serializers.IntegerField()
    working = serializers.IntegerField()
    finished = serializers.IntegerField()
    dropped_out = serializers.IntegerField()
    screened_out = serializers.IntegerField()
    excluded = serializers.IntegerField()
    to_review = serializers.IntegerField()
    items = serializers.IntegerField()
    items_complete = serializers.IntegerField()
    judgments = serializers.IntegerField()
    votes_saved = serializers.IntegerField()
    done = serializers.FloatField(allow_null=True, help_text="From 0 to 1; null without a panel.")


class ParticipantSerializer(serializers.ModelSerializer):
    participant = serializers.CharField(source="pseudonym")
    shares_finished = serializers.IntegerField()
    answers = serializers.DictField(help_text="What they said about themselves.")
    flags = serializers.DictField(child=serializers.CharField(), help_text="With the evidence.")
    to_review = serializers.SerializerMethodField(help_text="Flagged; neither kept nor excluded.")
    exclusion = serializers.CharField(source="reason", allow_null=True)
    simulated = serializers.BooleanField(source="study.rehearsal")
    recruiter_id = serializers.CharField(required=False, help_text="Only when asked for.")

    class Meta:
        model = Participant
        fields = ["participant", "status", "answered", "shares_finished", "consent_version"]
        fields += ["consented_at", "last_seen", "time_factor", "answers", "flags", "excluded"]
        fields += ["exclusion", "to_review", "screened_by", "simulated", "recruiter_id"]

    def get_to_review(self, person: Participant) -> bool:
        return bool(review.open_flags(person))

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        if self.context.get("without_ids"):
            del fields["recruiter_id"]
        return fields


class ParticipantQuery(serializers.Serializer):
    recruiter_ids = serializers.BooleanField(
        default=False, help_text="They identify people, so the study's history notes it."
    )


class ResponseQuery(serializers.Serializer):
    after = serializers.IntegerField(
        default=0, min_value=0, max_value=2**53, help_text="The last `sequence` that you have."
    )
    limit = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_PAGE,
        help_text="Trials a page. Without it JSON has 1,000, and CSV has them all.",
    )
    questions = serializers.BooleanField(
        default=False, help_text="Add each participant's answers to the study's questions."
    )


def _kinds_fields() -> dict[str, type[serializers.Field]]:
    """The type of each column that some kind of study exports."""
    fields: dict[str, type[serializers.Field]] = {}
    for kind in all_kinds().values():
        shape = kind.trial_shape
        texts = [*shape.words, *shape.contexts, *shape.details, *kind.derived_columns]
        fields |= dict.fromkeys(texts, serializers.CharField)
        for name in kind.answer_columns:
            column: Any = kind.answer_model._meta.get_field(name)
            fields[name], _ = serializers.ModelSerializer().build_standard_field(name, column)
        for name in kind.design_columns:
            numbered = name in (kind.group_name, "arrangement")
            fields[name] = serializers.IntegerField if numbered else serializers.BooleanField
        fields |= dict.fromkeys(kind.rule_columns, serializers.FloatField)
    return fields


class JudgmentSerializer(serializers.Serializer):
    """A row of the export, with the columns of its kind of study and the items' further ones."""

    participant = serializers.CharField()
    counted = serializers.BooleanField()
    standing = serializers.ChoiceField(exports.STANDINGS)
    panel = serializers.IntegerField(allow_null=True)
    share, order, arrival, time_ms, away_ms = (
        serializers.IntegerField(allow_null=True) for _ in range(5)
    )
    sequence = serializers.IntegerField(
        allow_null=True, help_text="Its arrival, or that of its latest change. Poll after it."
    )
    answered_at = serializers.CharField(help_text="In UTC. Empty for an unasked item.")
    late = serializers.BooleanField()
    simulated = serializers.BooleanField()
    flags = serializers.CharField()
    exclusion = serializers.CharField()

    def get_fields(self) -> dict[str, serializers.Field]:
        own = _kinds_fields().items()
        optional = {name: field(required=False, allow_null=True) for name, field in own}
        return super().get_fields() | optional


class JudgmentPageSerializer(serializers.Serializer):
    next = serializers.URLField(allow_null=True)
    results = JudgmentSerializer(many=True)
