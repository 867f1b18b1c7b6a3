"""What a methods paragraph may say of a study or an imported file.

A record from an earlier release lacks some figures, and nothing is claimed that would need them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from wordjury.tasks.base import Task


class StudyKind(Protocol):
    @property
    def task(self) -> "Task": ...

    def procedure(self, record: "Record") -> Iterable[str]:
        """Sentences on how people were asked."""


@dataclass(frozen=True)
class Entry:
    """What people had to get past to do the task."""

    practice: int = 0  # Trials with feedback.
    pass_mark: int | None = None
    failed_practice: int = 0
    # Each a question, and its pairs of an answer and the most people who could give it.
    quotas: Sequence[tuple[str, Sequence[tuple[str, int]]]] = ()
    over_quota: int = 0


@dataclass(frozen=True)
class People:
    recruitment: str
    participants: int
    exclusions: Mapping[str, int]  # By `researcher`, `rule`, or the flag that the rule was on.
    withdrawn: int = 0
    kept_flagged: int = 0
    unreviewed: int = 0
    # Only the groups that are large enough to be published.
    genders: Mapping[str, int] = field(default_factory=dict)
    ages: Mapping[str, int] = field(default_factory=dict)
    entry: Entry = Entry()


@dataclass(frozen=True)
class Record:
    """`statistics` are those of the task's analysis, with None for what is not defined."""

    task: "Task"
    statistics: Mapping[str, Any]
    kind: StudyKind | None = None  # None if the judgments were gathered elsewhere.
    people: People | None = None
    panel: int | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # The kind's settings.
    instructions: str = ""  # The researchers' own, in place of the kind's.
    reworded: int = 0  # Sentences of the pages that the researchers wrote themselves.
    model_written_pages: bool = False
    steps: Sequence[Sequence[str]] = ()  # Of curation.
    source: "Record | None" = None  # The study whose result gave this one its items.
    kept_out: bool = False  # The source's participants could not take part.
    extends: bool = False  # It adds items to an existing standard.
    as_published: bool = False  # The scores came with the file, and were not worked out.


def read_record(study: Mapping[str, Any], get_kind: Callable[[str], StudyKind]) -> Record:
    """From one of the `studies` in a download's record.json."""
    kind = get_kind(study["kind"])
    groups = {one["key"]: dict(one["groups"]) for one in study.get("people", ())}
    wording = study.get("wording") or {}
    people = People(
        recruitment=study["recruitment"],
        participants=study["participants"],
        exclusions=dict(study["exclusions"]),
        withdrawn=study["withdrawn"],
        kept_flagged=study.get("kept_flagged", 0),
        unreviewed=study.get("unreviewed", 0),
        genders=groups.get("gender", {}),
        ages=groups.get("age", {}),
        entry=Entry(**study.get("entry", {})),
    )
    return Record(
        task=kind.task,
        statistics=study["statistics"],
        kind=None if study["imported"] else kind,
        people=people,
        panel=study["panel"],
        options=study["options"],
        instructions=study["instructions"],
        reworded=sum(one["own"] for one in wording.get("sentences", ())),
        model_written_pages=wording.get("model_written", False),
        steps=study.get("steps", ()),
        source=read_record(study["recall"], get_kind) if study["recall"] else None,
        kept_out=bool(study["kept_out"]),
        extends=study["extends"],
    )
