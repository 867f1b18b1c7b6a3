"""Handing out a share, in blocks, so that early stopping can use what has come in.

Everything here runs under the study's lock.
"""

import math
import random
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from survey.models import Item, Participant, Role, Share, Standing
from survey.participation import demand, fair_checks, leases, practice, sql
from survey.participation.terms import Terms

AHEAD = 45  # The browser asks for more below 25, so it is never fewer than 20 ahead.
PREVIEW_ITEMS = 10
_PRIME = 2**31 - 1


class NewTrial(NamedTuple):
    participant_id: int
    item_id: int
    share: int
    position: int
    arrangement: int = 0
    earliest: float | None = None


def start_share(terms: Terms, participant: Participant, number: int) -> Share:
    study = participant.study
    share = Share(participant=participant, number=number, remaining=0)
    extras = demand.unseen(participant, Role.ANCHOR)
    extras += demand.draw(demand.unseen(participant, Role.CHECK), study.checks_per_share)
    first = demand.unseen(participant, Role.PRACTICE)
    _hand_out(terms, participant, share, first)
    practice.expect(participant, first)
    if terms.kind.deals_groups:
        _deal_group(terms, participant, share, extras)
    else:
        _deal_first_block(terms, participant, share, extras)
    share.fair_checks = fair_checks.draw(terms.kind, share.size, study.fair_checks_per_share)
    share.save()
    return share


def _deal_first_block(
    terms: Terms, participant: Participant, share: Share, extras: list[int]
) -> None:
    study = participant.study
    most = min(study.share_size, PREVIEW_ITEMS) if participant.preview else study.share_size
    share.remaining = len(_real_items(terms, participant, share, most))
    share.plan = [[random.randrange(max(share.remaining, 1)), item] for item in extras]
    _deal_block(terms, participant, share, AHEAD)


def top_up(terms: Terms, participant: Participant, share: Share) -> None:
    [(pending,)] = sql.rows(
        "SELECT COUNT(*) FROM survey_trial WHERE participant_id = %s AND pending", [participant.pk]
    )
    if pending < AHEAD and (share.remaining or share.plan):
        if participant.preview or (terms.is_running and not participant.excluded):
            leases.reclaim(terms, participant)
            pending += _deal_block(terms, participant, share, AHEAD - pending)
        if not pending:
            # The work has run out, and nobody is kept waiting for more.
            share.remaining, share.plan = 0, []
        sql.save(share, "remaining", "plan", "dealt")
    if pending and participant.answered:
        _keep_lease(terms, participant, pending)


def _deal_group(terms: Terms, participant: Participant, share: Share, extras: list[int]) -> None:
    share.group = Item.objects.get(pk=_real_items(terms, participant, share, 1)[0]).group
    items = demand.unseen(participant, Role.REAL, share.group) + extras
    random.shuffle(items)
    _hand_out(terms, participant, share, items)
    share.dealt = len(items)


def _deal_block(terms: Terms, participant: Participant, share: Share, room: int) -> int:
    asked = min(room, share.remaining)
    items = _real_items(terms, participant, share, asked) if asked else []
    share.remaining -= len(items)
    # When the items run out this may be their last block, so the checks cannot wait.
    level = share.remaining if len(items) == asked else 0
    items += [item for due, item in share.plan if due >= level]
    share.plan = [[due, item] for due, item in share.plan if due < level]
    random.shuffle(items)
    _hand_out(terms, participant, share, items)
    share.dealt += len(items)
    return len(items)


def _real_items(terms: Terms, participant: Participant, share: Share, count: int) -> list[int]:
    if participant.preview:
        return demand.draw(demand.unseen(participant, Role.REAL), count)
    if terms.recruiter_pays and share.number == 1:  # The pay is for a whole share.
        return demand.neediest_or_surplus(terms, participant.pk, count)
    return demand.neediest(terms, participant.pk, count)


def _hand_out(terms: Terms, participant: Participant, share: Share, items: list[int]) -> None:
    if not items:
        return
    now = timezone.now()
    leases.hold(participant, now + leases.length(terms, answered=participant.answered > 0))
    times = _earliest_answers(terms, participant, now, len(items))
    shape = terms.kind.trial_shape
    orders = 1 if shape.ordered else math.factorial(len(shape.words))
    trials = [
        NewTrial(
            participant_id=participant.pk,
            item_id=item,
            share=share.number,
            position=participant.dealt + place + 1,
            arrangement=random.randrange(orders),
            earliest=times[place],
        )
        for place, item in enumerate(items)
    ]
    insert_trials(terms, trials)
    if participant.lease_until:
        # New lots, or everybody would get the same items side by side.
        sql.run(
            f"""UPDATE survey_item SET load = load + 1, lot = ((lot + 1) %% %s * %s) %% %s
                WHERE id IN ({sql.marks(items)})""",
            [_PRIME, random.randrange(2, _PRIME), _PRIME, *items],
        )
    participant.dealt += len(items)
    participant.last_seen = now
    sql.save(participant, "dealt", "last_seen")


def insert_trials(terms: Terms, trials: list[NewTrial]) -> None:
    same = {"study_id": terms.study, "standing": Standing.OPEN.value}
    same |= {"pending": True, "shown": False, "hit": False}
    values = tuple(same.values())
    sql.insert("survey_trial", [*NewTrial._fields, *same], [trial + values for trial in trials])


def _earliest_answers(
    terms: Terms, participant: Participant, now: datetime, count: int
) -> list[float | None]:
    """When each new trial could be answered at the kind's top pace, after those in hand.

    Reckoned from dealing and not from arrival, so answers that waited offline are never early.
    """
    if terms.rehearsal or participant.preview:
        return [None] * count
    [(in_hand,)] = sql.rows(
        "SELECT MAX(earliest) FROM survey_trial WHERE participant_id = %s AND pending",
        [participant.pk],
    )
    start = max(now.timestamp(), in_hand or 0)
    return [start + place * terms.kind.least_seconds for place in range(1, count + 1)]


def _keep_lease(terms: Terms, participant: Participant, pending: int) -> None:
    """An open page keeps its places for a while, but only answers keep them for long."""
    patience = length = leases.length(terms, answered=True)
    if terms.kind.deals_groups:  # They may work on all of it before the first answer.
        seconds = pending * terms.kind.seconds_per_trial(participant.study.options)
        patience = max(length, timedelta(seconds=2 * seconds))
    now = timezone.now()
    if (until := min(now + length, participant.last_seen + patience)) > now:
        leases.hold(participant, until)
