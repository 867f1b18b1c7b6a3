"""Lists of ids that paste into Prolific's bulk approval and bulk bonus payment."""

from collections.abc import Iterable
from decimal import ROUND_UP, Decimal
from typing import NamedTuple

from survey.models import Participant, Role, Share, Study
from survey.monitoring import flagging, review
from survey.monitoring.status import situation
from survey.participation import fair_checks, recruitment

_CENT = Decimal("0.01")


class Groups(NamedTuple):
    """Each person from Prolific who finished or dropped out is in exactly one."""

    approve: list[Participant]
    undecided: list[Participant]  # with a flag that waits for a decision
    excluded: list[Participant]  # for something that is no failed check of Prolific's
    failed: list[Participant]  # excluded, and failed checks that Prolific accepts
    dropped_out: list[Participant]


def from_prolific(study: Study) -> list[Participant]:
    """In the order of their ids, so that no list can be lined up with the participants' table."""
    people = review.people(study).exclude(recruiter_id="").order_by("recruiter_id")
    return [person for person in people if recruitment.is_prolific_id(person.recruiter_id)]


def groups(study: Study, *, to_pay: bool = True) -> Groups:
    """Nobody is paid before the flags are up to date. A mere count need not wait for them."""
    if to_pay:
        flagging.catch_up(study)
    else:
        flagging.keep_fresh(study)
    found = Groups([], [], [], [], [])
    for person in from_prolific(study):
        if person.status == Participant.Status.FINISHED:
            _finishers_group(found, person).append(person)
        elif situation(study, person.status, person.last_seen) == "dropped_out":
            found.dropped_out.append(person)
    return found


def _finishers_group(found: Groups, person: Participant) -> list[Participant]:
    if person.excluded:
        return found.failed if fair_checks.FLAG in person.flags else found.excluded
    return found.undecided if review.open_flags(person) else found.approve


def approval_list(people: Iterable[Participant]) -> str:
    return ",".join(person.recruiter_id for person in people)


def bonus_list(people: Iterable[Participant], amount: Decimal) -> str:
    return "\n".join(_bonus_line(person, amount) for person in people)


def part_pay_list(people: list[Participant], reward: Decimal) -> str:
    """For each, the part of the reward for the part of the share that they did, rounded up."""
    lines = []
    for person in people:
        if person.excluded or person.pace == Participant.Pace.HELD:
            continue
        if part := _part_done(person, person.shares.get(number=1), reward):
            lines.append(_bonus_line(person, part))
    return "\n".join(lines)


def _part_done(person: Participant, share: Share, reward: Decimal) -> Decimal:
    """Counted from what is left to do, since a trial goes if its item is erased."""
    unanswered = person.trials.filter(share=share.number, revision=None)
    done = share.dealt - unanswered.exclude(item__role=Role.PRACTICE).count()
    return (reward * done / share.size).quantize(_CENT, ROUND_UP)


def _bonus_line(person: Participant, amount: Decimal) -> str:
    return f"{person.recruiter_id},{amount:.2f}"
