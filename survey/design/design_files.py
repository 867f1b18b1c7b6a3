"""A whole design as one JSON file, to preregister it or to run it again."""

import json
from typing import Any, BinaryIO

from django.db import transaction
from rest_framework import serializers

from survey.design import editing, item_lists, questions, studies
from survey.design.item_lists import MAX_ITEMS
from survey.kinds import get_kind, kind_choices
from survey.models import Question, Study
from survey.serializers import QuestionSerializer, StudySerializer
from survey.wording.editing import change_wording
from survey.wording.sentences import lines_of
from wordjury.errors import InputError
from wordjury.words import base_language

FORMAT, VERSION = "wordjury-design", 1
MAX_BYTES = 30 * 2**20
# Named one by one, so that no setting reaches a published file unless somebody decided so.
SETTINGS = ["title", "language", "page_language", "options", "seed", "panel", "share_size"]
SETTINGS += ["more_shares", "checks_per_share", "fair_checks", "exclusion_rules", "pass_mark"]
SETTINGS += ["break_every", "lease_minutes", "hourly_pay", "consent", "instructions", "debriefing"]


class _Strict(serializers.Serializer):
    """A misspelt name would otherwise leave part of a design out, unnoticed."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys()):
            raise serializers.ValidationError({min(unknown): "There is no such part."})
        return super().to_internal_value(data)


class DesignSettingsSerializer(_Strict, StudySerializer):
    link = kind = None  # type: ignore[assignment]

    class Meta:
        model = Study
        fields = SETTINGS


class DesignQuestionSerializer(_Strict, QuestionSerializer):
    key = None  # type: ignore[assignment]

    class Meta:
        model = Question
        fields = questions.FIELDS


class DesignSerializer(_Strict):
    format = serializers.ChoiceField([FORMAT])
    version = serializers.ChoiceField([VERSION])
    kind = serializers.ChoiceField(kind_choices())
    settings = DesignSettingsSerializer()
    questions = DesignQuestionSerializer(many=True)
    wording = serializers.DictField(child=serializers.CharField(), help_text="Its own sentences.")
    items = serializers.ListField(max_length=MAX_ITEMS, help_text="Each is a row of texts.")

    def validate_items(self, rows: list[Any]) -> list[Any]:
        for number, row in enumerate(rows, 1):
            if not (isinstance(row, dict) and all(isinstance(v, str) for v in row.values())):
                raise serializers.ValidationError(f"Item {number} must be an object of texts.")
        return rows


def design_of(study: Study) -> dict[str, Any]:
    """It holds nothing of participants or of recruiting, so the same design gives the same file."""
    settings = dict(DesignSettingsSerializer(study).data)
    settings["options"] = get_kind(study.kind).read_options(study.options)
    # As the recruiter made them, since the file names no recruiter.
    settings["more_shares"] = study.offers_more_shares
    settings["fair_checks"] = study.fair_checks_per_share or study.fair_checks
    rows = item_lists.items_frame(study).to_dict("records")
    design = {
        "format": FORMAT,
        "version": VERSION,
        "kind": study.kind,
        "settings": settings,
        "questions": DesignQuestionSerializer(study.questions.all(), many=True).data,
        "wording": {line.key: line.own for line in lines_of(study) if line.own},
        "items": [{name: text for name, text in row.items() if text} for row in rows],
    }
    study.require_whole()
    return design


def design_text(study: Study) -> str:
    text = json.dumps(design_of(study), ensure_ascii=False, indent=1) + "\n"
    if len(text.encode()) > MAX_BYTES:
        raise InputError(f"{_limit()}, and this study’s items need more")
    return text


def read_design(file: BinaryIO) -> Any:
    data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(_limit())
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is no design file, or it is damaged at line {error.lineno}"
        ) from None
    except (ValueError, RecursionError):
        raise InputError("this is no design file, or it is damaged") from None


@transaction.atomic
def load_design(
    design: Any, user: Any, *, slug: str = "", language: str = "", rehearsal: bool = False
) -> Study:
    """A new draft. In another `language` it gets that language's pages, checks and practice."""
    from pandas import DataFrame

    parts = _checked(design)
    settings, kind = parts["settings"], parts["kind"]
    settings["slug"] = slug or studies.free_slug(settings["title"], kind)
    items = DataFrame(parts["items"], index=range(1, len(parts["items"]) + 1), dtype=str).fillna("")
    try:
        item_lists.read_items(get_kind(kind), items)
    except InputError as error:
        raise InputError(
            f"item {error.line}: {error.cause}" if error.line else error.cause
        ) from None
    study = editing.create(
        kind, items, user, "a design file", checks=False, rehearsal=rehearsal, **settings
    )
    for fields in parts["questions"]:
        questions.save_question(Question(study=study, **fields), user)
    if base_language(language or study.language) == base_language(study.language):
        change_wording(study, parts["wording"], user)
        return editing.change_study(study, {"language": language or study.language}, user)
    return editing.change_study(study, {"language": language, "page_language": ""}, user)


def _checked(design: Any) -> dict[str, Any]:
    if not isinstance(design, dict) or design.get("format") != FORMAT:
        raise InputError("this is no design file; save one from a study’s first page")
    if isinstance(design.get("version"), int) and design["version"] > VERSION:
        raise InputError("a later version of Wordjury saved this design; upgrade to load it")
    if not _is_storable(design):
        raise InputError("the design is damaged: it holds a character or number that is none")
    given = DesignSerializer(data=design)
    if not given.is_valid():
        raise InputError(f"the design is damaged at {_first_problem(given.errors)}")
    return dict(given.validated_data)


def _is_storable(design: dict[str, Any]) -> bool:
    try:
        written = json.dumps(design, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return False
    return b"\\u0000" not in written.replace(b"\\\\", b"")


def _first_problem(errors: Any) -> str:
    """Such as `settings: panel: A valid integer is required.`"""
    if isinstance(errors, str):
        return errors
    if isinstance(errors, dict):
        name, inner = next(iter(errors.items()))
        place = "" if name == "non_field_errors" else f"{name}: "
        return place + _first_problem(inner)
    return _first_problem(next(filter(None, errors)))


def _limit() -> str:
    return f"a design file can have at most {MAX_BYTES // 2**20} MB"
