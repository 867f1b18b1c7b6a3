"""Leaving people out, and taking them back. Their answers are never touched."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from survey.models import Exclusion, Participant, Study
from survey.participation import counting, leases
from survey.participation.reseating import Queues, reseat
from survey.participation.terms import Terms, lock
from wordjury_base import history

OUTRAN_CLOCK = "outran_clock"
_EVIDENCE = (
    "Answers reached the server sooner than a person can give them, or than their own times allow. "
    "None of them counts unless the person is kept."
)


def exclude(
    participants: Iterable[Participant], reason: str, *, user: Any = None, rule: str = ""
) -> int:
    """Their places go to surplus answers, then back to the pool. Returns how many were changed."""
    return carry_out(
        Exclusion(participant=person, reason=reason, rule=rule, by=user) for person in participants
    )


def carry_out(exclusions: Iterable[Exclusion]) -> int:
    """As `exclude`, for unsaved exclusions that each have their own reason."""
    by_person = {each.participant: each for each in exclusions}

    def change(people: list[Participant]) -> list[Participant]:
        changed = _set(people, excluded=True)
        for each in Exclusion.objects.bulk_create(by_person[person] for person in changed):
            history.record(each.by, people[0].study, _history_line(each.participant))
        return changed

    return _move(by_person, change, returning=False)


def _history_line(participant: Participant) -> str:
    """Without the reason, which may name them and must go when they withdraw."""
    return f"Excluded {participant}."


def forget_reasons(study: Study, people: list[Participant]) -> None:
    """Lines written by version 0.1.0 hold the reason."""
    lines = history.changes(study)
    ever_excluded = Exclusion.objects.filter(participant__in=people).values("participant")
    for person in study.participants.filter(pk__in=ever_excluded):
        with_reason = lines.filter(message__startswith=f"Excluded {person}: ")
        with_reason.update(message=_history_line(person))


def undo_exclusion(participants: Iterable[Participant], *, user: Any = None) -> int:
    """Their answers get their places back, and those that came later may become surplus."""

    def change(people: list[Participant]) -> list[Participant]:
        changed = _set(people, excluded=False)
        in_force = Exclusion.objects.filter(participant__in=changed, undone_at=None)
        in_force.update(undone_at=timezone.now())
        for person in changed:
            history.record(user, people[0].study, f"Undid the exclusion of {person}.")
        return changed

    return _move(participants, change, returning=True)


def hold(terms: Terms, participant_id: int) -> None:
    """Flag somebody who outran the server's clock, and free their places. Needs the lock."""
    held = Participant.Pace.HELD
    flags = Participant.objects.get(pk=participant_id).flags | pace_flags(held)
    give_up_places(terms, participant_id, pace=held, flags=flags)


def give_up_places(terms: Terms, participant_id: int, **why: object) -> None:
    """Set the fields that bar them, and pass their places on. Needs the lock."""
    Participant.objects.filter(pk=participant_id).update(**why)
    leases.release(participant_id)
    reseat(terms, [participant_id], Queues(terms.study))


def lift_holds(participants: Iterable[Participant]) -> int:
    """Let held answers count, now and from now on. Returns how many people were held."""
    held = [each for each in participants if each.pace == Participant.Pace.HELD]
    return _move(held, lambda people: _set(people, pace=Participant.Pace.KEPT), returning=True)


def pace_flags(pace: str) -> dict[str, str]:
    return {} if pace == Participant.Pace.POSSIBLE else {OUTRAN_CLOCK: _EVIDENCE}


def _move(
    participants: Iterable[Participant],
    change: Callable[[list[Participant]], list[Participant]],
    *,
    returning: bool,
) -> int:
    """Apply `change` to people of one study, and count those whom it returns as changed.

    A few at a time, so that nobody waits long. Each person is moved wholly or not at all.
    """
    people, moved = list(dict.fromkeys(participants)), 0
    if not people:
        return 0
    queues = Queues(people[0].study_id)
    queues.read_ahead([person.pk for person in people], returning=returning)
    for some in counting.in_batches(people):
        with transaction.atomic():
            try:
                terms = lock(queues.study)
            except LookupError:  # The study was deleted meanwhile.
                break
            if changed := [person.pk for person in change(some)]:
                leased = Participant.objects.filter(pk__in=changed).exclude(lease_until=None)
                for person in leased.values_list("pk", flat=True):
                    leases.release(person)
                reseat(terms, changed, queues)
        moved += len(changed)
    return moved


def _set(people: list[Participant], **values: object) -> list[Participant]:
    """Returns those who did not have these values already."""
    others = Participant.objects.filter(pk__in=[person.pk for person in people]).exclude(**values)
    changed = set(others.values_list("pk", flat=True))
    others.update(**values)
    for person in people:
        vars(person).update(values)
    return [person for person in people if person.pk in changed]
