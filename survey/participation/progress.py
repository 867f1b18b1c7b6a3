"""What answers change about the people who gave them. Everything here needs the study's lock."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from survey.kinds.base import Reply
from survey.models import Participant
from survey.participation import leases, sql
from survey.participation.automation import Signs
from survey.participation.terms import Terms

# Answers may come this much before they can have been given, since clocks get corrected.
CLOCK_SLACK_SECONDS = 0.5
_CLAIM_COUNTED = 0.95  # of a claimed time, since a browser's clock may run fast
_FIGURES = ("answered", "claimed_until", "automated", "untouched")


@dataclass(slots=True)
class Progress:
    """One person's running figures, and what a batch has shown of them so far."""

    participant: int
    preview: bool
    excluded: bool
    pace: str
    leased: bool
    answered: int
    claimed_until: float | None
    signs: Signs
    advanced: bool = False  # They answered a new trial.
    completing: bool = False  # Their share may now be complete.
    last_arrival: int = 0  # of their last first answer or undo
    too_early: bool = False

    def claim_time(self, reply: Reply, away_ms: int) -> None:
        """Without the time away, which is also where a browser puts a jump of its clock."""
        if self.claimed_until is not None:
            longest = max((row["time_ms"] for row in reply.rows), default=0)
            self.claimed_until += _CLAIM_COUNTED * max(longest - away_ms, 0) / 1000

    def check_pace(self, earliest: float | None, now: datetime) -> None:
        if earliest is not None and earliest > now.timestamp() + CLOCK_SLACK_SECONDS:
            self.too_early = True

    def outran_clock(self, now: datetime) -> bool:
        """By answering too soon, or by claiming more time than has passed since they joined."""
        if self.too_early:
            return True
        if self.claimed_until is None:
            return False
        excess = self.claimed_until - now.timestamp() - CLOCK_SLACK_SECONDS
        if excess <= 0:
            return False
        person = Participant.objects.get(pk=self.participant)
        other_devices = person.tokens.count() - 1  # Each has a clock of its own running.
        return excess > other_devices * (now - person.consented_at).total_seconds()


def load(condition: str, values: list[int]) -> dict[int, Progress]:
    found = sql.rows(
        f"""SELECT id, preview, excluded, pace, lease_until IS NOT NULL, {", ".join(_FIGURES)}
            FROM survey_participant WHERE {condition}""",
        values,
    )
    return {
        id: Progress(id, preview, excluded, pace, leased, answered, claimed, Signs(*signs))
        for id, preview, excluded, pace, leased, answered, claimed, *signs in found
    }


def save(terms: Terms, people: Collection[Progress], now: datetime) -> None:
    """A new answer renews a lease, even one that had run out. Undoing for ever does not."""
    seen, until = sql.moment(now), sql.moment(now + leases.length(terms, answered=True))
    advanced, others = [], []
    for each in people:
        figures = [each.answered, each.claimed_until, each.signs.automated, each.signs.untouched]
        if not each.advanced:
            others.append([*figures, each.participant])
            continue
        holds = leases.may_hold(preview=each.preview, excluded=each.excluded, pace=each.pace)
        if holds and not each.leased:
            leases.shift_load(each.participant, 1)
        advanced.append([*figures, seen, until if holds else None, each.participant])
    sql.update(Participant, _FIGURES, others)
    sql.update(Participant, [*_FIGURES, "last_seen", "lease_until"], advanced)
