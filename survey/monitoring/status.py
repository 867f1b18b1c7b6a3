"""How far a study has come, and what to do next. Nothing here reads its answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from survey.kinds import get_kind
from survey.kinds.base import Step
from survey.models import Item, Participant, Role, Share, Study
from wordjury.errors import InputError

__all__ = [
    "Progress",
    "Step",
    "at_work",
    "note_dropouts",
    "progress",
    "progress_of",
    "require_reviewed",
    "situation",
]


@dataclass(frozen=True)
class Progress:
    """People are counted without previews, and items without checks, anchors and practice."""

    study: Study
    follow_up: int | None = None  # the study that was made from it
    started: int = 0
    finished: int = 0
    working: int = 0
    dropped_out: int = 0
    screened_out: int = 0
    excluded: int = 0
    to_review: int = 0
    items: int = 0
    items_wanted: int = 0
    judgments: int = 0
    judgments_on_wanted: int = 0

    @property
    def unit(self) -> str:
        """What its `items` are."""
        return get_kind(self.study.kind).unit

    @property
    def items_complete(self) -> int:
        """Those with a full panel, or settled by early stopping."""
        return self.items - self.items_wanted if self.study.panel else 0

    @property
    def complete(self) -> bool:
        return 0 < self.items == self.items_complete

    @property
    def done(self) -> float | None:
        """The proportion of the work that is in, from 0 to 1. None for a study without a panel."""
        if not self.study.panel:
            return None
        missing = self.study.panel * self.items_wanted - self.judgments_on_wanted
        return 1 - missing / (self.study.panel * self.items) if self.items else 0.0

    @property
    def votes_saved(self) -> int:
        """What the settled items lack of a full panel."""
        cast = self.judgments - self.judgments_on_wanted
        return max((self.study.panel or 0) * self.items_complete - cast, 0)

    @property
    def next_step(self) -> Step:
        study, kind = self.study, get_kind(self.study.kind)
        if study.state == Study.State.DRAFT:
            hint = "Check the settings and the consent text, try the preview, then open the study."
            return Step("Preview and open", hint, "admin:survey_study_change", study.pk)
        if self.follow_up and kind.follow_up:
            stage = get_kind(kind.follow_up).stage.lower()
            hint = f"What it gathered has gone to a {stage}."
            return Step(f"Go to the {stage}", hint, "admin:survey_study_change", self.follow_up)
        enough = self.complete or study.state == Study.State.CLOSED or not study.panel
        if study.rehearsal and not self.judgments:
            hint = "Fill it with simulated participants."
            return Step("Start a rehearsal", hint, "admin:survey_study_rehearse", study.pk)
        if not (enough and self.judgments):
            hint = "Share the link. Each person gets the items that still need answers."
            return Step("Recruit participants", hint, "admin:survey_study_recruiting", study.pk)
        if self.to_review:
            hint = "Decide whose answers count before you use them."
            return Step("Review flagged people", hint, "admin:survey_study_review", study.pk)
        return kind.next_step._replace(pk=study.pk)


def progress(study: Study) -> Progress:
    return progress_of([study])[0]


def progress_of(studies: Sequence[Study]) -> list[Progress]:
    """The progress of each, in four queries however many there are."""
    people, items, follow_ups = _people(studies), _items(studies), _follow_ups(studies)
    return [
        Progress(study, follow_ups.get(study.pk), **people[study.pk], **items.get(study.pk, {}))
        for study in studies
    ]


def situation(study: Study, status: str, last_seen: datetime) -> str:
    """A participant's status, with `dropped_out` for one who left without finishing."""
    idle = last_seen < _idle_before(study)
    return "dropped_out" if status == Participant.Status.WORKING and idle else status


def at_work(study: Study) -> int:
    """How many are in the middle of a share, be it their first or a further one."""
    return _open_shares(study).filter(_is_active(study)).count()


def note_dropouts(study: Study) -> None:
    """On closing. One who comes back must not be paid for the few items that they still hold."""
    idle = _open_shares(study).exclude(_is_active(study))
    idle.filter(number=1, remaining__gt=0).update(stopped=Share.Stopped.LAPSED)


def _open_shares(study: Study) -> QuerySet[Share]:
    shares = Share.objects.filter(participant__study=study, participant__preview=False)
    return shares.filter(finished_at=None)


def _is_active(study: Study) -> Q:
    return Q(stopped="", participant__last_seen__gte=_idle_before(study))


def _idle_before(study: Study) -> datetime:
    return timezone.now() - timedelta(minutes=study.lease_minutes)


def _follow_ups(studies: Sequence[Study]) -> dict[int | None, int]:
    """The latest real study made from each. A rehearsal only follows a rehearsal, and once."""
    made = Study.objects.filter(source__in=studies).exclude(rehearsal=True, source__rehearsal=False)
    found: dict[int | None, int] = {}
    for source, pk, rehearsal in made.order_by("pk").values_list("source", "pk", "rehearsal"):
        if not rehearsal or source not in found:
            found[source] = pk
    return found


def _people(studies: Sequence[Study]) -> dict[int, Counter[str]]:
    by_pk = {study.pk: study for study in studies}
    counts: dict[int, Counter[str]] = {pk: Counter() for pk in by_pk}
    people = Participant.objects.filter(study__in=studies, preview=False)
    for pk, status, seen, excluded in people.values_list(
        "study", "status", "last_seen", "excluded"
    ):
        counts[pk]["started"] += 1
        counts[pk][situation(by_pk[pk], status, seen)] += 1
        if excluded:
            counts[pk]["excluded"] += 1
    flagged = people.filter(excluded=False).exclude(flags={})
    for pk, flags, cleared in flagged.values_list("study", "flags", "cleared"):
        if flags.keys() - cleared:
            counts[pk]["to_review"] += 1
    return counts


def _items(studies: Sequence[Study]) -> dict[int, dict[str, Any]]:
    wanted = Q(wanted=True)
    rows = (
        Item.objects.filter(study__in=studies, role=Role.REAL)
        .values("study")
        .annotate(
            items=Count("pk"),
            items_wanted=Count("pk", filter=wanted),
            judgments=Sum("counted"),
            judgments_on_wanted=Sum("counted", filter=wanted, default=0),
        )
    )
    return {row.pop("study"): row for row in map(dict, rows)}


def require_reviewed(study: Study, then: str) -> None:
    """Refuse while flagged people wait for a decision. `then` is what was asked for."""
    if not study.rehearsal and (flagged := progress_of([study])[0].to_review):
        people = "1 flagged person is" if flagged == 1 else f"{flagged:,} flagged people are"
        raise InputError(f"{people} neither kept nor excluded; review them, then {then}")
