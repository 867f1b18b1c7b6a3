"""Holding places in the items' panels for people who are at work.

A trial holds a place while it is pending and its participant has a `lease_until`.
Everything here runs under the study's lock.
"""

from datetime import datetime, timedelta

from django.utils import timezone

from survey.models import Participant, Role
from survey.participation import demand, sql
from survey.participation.terms import Terms

# Until somebody has answered anything, so that joining alone holds places only briefly.
FIRST_LEASE = timedelta(minutes=5)
_JUDGED_NOTHING = """lease_until IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM survey_trial t JOIN survey_item i ON i.id = item_id
    WHERE participant_id = survey_participant.id AND revision IS NOT NULL AND role <> %s)"""


def length(terms: Terms, *, answered: bool) -> timedelta:
    full = timedelta(minutes=terms.lease_minutes)
    return full if answered else min(full, FIRST_LEASE)


def may_hold(*, preview: bool, excluded: bool, pace: str) -> bool:
    """Only somebody whose answers would count holds places."""
    return not (preview or excluded or pace == Participant.Pace.HELD)


def hold(participant: Participant, until: datetime) -> None:
    if not may_hold(
        preview=participant.preview, excluded=participant.excluded, pace=participant.pace
    ):
        return
    if participant.lease_until is None:
        shift_load(participant.pk, 1)
    participant.lease_until = max(until, participant.lease_until or until)
    sql.save(participant, "lease_until")


def release(participant: int) -> None:
    leased = Participant.objects.filter(pk=participant, lease_until__isnull=False)
    if leased.update(lease_until=None):
        shift_load(participant, -1)


def reclaim(terms: Terms, asking: Participant) -> None:
    """Return the places of people who dropped out. Their answers are still taken if they come."""
    _release_those(terms, asking, "lease_until < %s", sql.moment(timezone.now()))


def make_room(terms: Terms, newcomer: Participant) -> bool:
    """Whether there is work for them. People who have judged nothing yet turn nobody away."""
    reclaim(terms, newcomer)
    if demand.has_room(terms):
        return True
    _release_those(terms, newcomer, _JUDGED_NOTHING, Role.PRACTICE.value)
    return demand.has_room(terms)


def _release_those(terms: Terms, asking: Participant, condition: str, value: object) -> None:
    query = f"SELECT id FROM survey_participant WHERE study_id = %s AND {condition}"
    for participant in sql.column(query, [terms.study, value]):
        release(participant)
        if participant == asking.pk:
            asking.lease_until = None


def shift_load(participant: int, step: int) -> None:
    sql.run(
        """UPDATE survey_item SET load = load + %s
           WHERE id IN (SELECT item_id FROM survey_trial WHERE participant_id = %s AND pending)""",
        [step, participant],
    )
