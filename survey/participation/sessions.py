"""What a participant's browser is told, and the calls that move them through a share."""

import json
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from survey.models import Participant, Role, Share
from survey.participation import (
    dealing,
    demand,
    fair_checks,
    leases,
    practice,
    questionnaire,
    quotas,
    recruitment,
    sql,
)
from survey.participation.devices import Device, find_devices
from survey.participation.erasure import withdrawal_code
from survey.participation.terms import Terms, lock
from survey.signals import share_finished
from survey.wording.formatting import formatted

Session = dict[str, Any]


class UnknownToken(LookupError):
    """Never issued, or its participant was erased."""


class _Caller(NamedTuple):
    token: str
    device: Device
    terms: Terms


def next_trials(token: str, another: int | None = None) -> Session:
    """Top up the trials ahead. With the number of their finished share, start the next one."""
    return next_trials_for_all([(token, another)])[0]


@transaction.atomic
def next_trials_for_all(asked: list[tuple[str, int | None]]) -> list[Session]:
    callers = _locked([token for token, _ in asked])
    return [_next_trials(callers[token], another) for token, another in asked]


def _next_trials(caller: _Caller, another: int | None) -> Session:
    terms = caller.terms
    participant, share = _at_work(caller)
    if share and _is_under_way(share):
        dealing.top_up(terms, participant, share)
    elif share and share.finished_at and another == share.number and _may_go_on(terms, participant):
        share = dealing.start_share(terms, participant, share.number + 1)
    return session(terms, participant, share, caller.token if caller.device.first else None)


def finish(token: str) -> Session:
    """End the share if every answer is stored. Only then does the session hold a code."""
    with transaction.atomic():
        caller = _locked([token])[token]
        participant, share = _at_work(caller)
        ended = share and _is_under_way(share) and _end(caller.terms, participant, share)
    if ended and not participant.preview:
        share_finished.send_robust(Participant, participant=participant)
    return next_trials(token)


@transaction.atomic
def leave(token: str) -> None:
    """Their browser has forgotten them, so the next person at it can have their places."""
    participant, _ = _at_work(_locked([token])[token])
    leases.release(participant.pk)
    participant.shares.filter(finished_at=None, stopped="").update(stopped=Share.Stopped.LEFT)


def _is_under_way(share: Share) -> bool:
    return not share.finished_at and share.stopped != Share.Stopped.LAPSED


def _end(terms: Terms, participant: Participant, share: Share) -> bool:
    dealing.top_up(terms, participant, share)
    if participant.trials.filter(pending=True).exists():
        return False
    if share.number == 1:
        quotas.exclude_if_over(participant)
    share.finished_at = timezone.now()
    share.save(update_fields=["finished_at"])
    Participant.objects.filter(pk=participant.pk).update(status=Participant.Status.FINISHED)
    leases.release(participant.pk)
    return True


def _locked(tokens: list[str]) -> dict[str, _Caller]:
    """Takes the locks of their studies, in one order, so that none can deadlock."""
    sql.prefer_indexes()
    devices = find_devices(tokens)
    try:
        terms = {study: lock(study) for study in sorted({each.study for each in devices.values()})}
        return {t: _Caller(t, devices[t], terms[devices[t].study]) for t in tokens}
    except LookupError:
        raise UnknownToken from None


def _at_work(caller: _Caller) -> tuple[Participant, Share | None]:
    """Read at their turn, since the caller before may have ended their lease."""
    whose = [caller.device.participant]
    participant = sql.first(Participant, "id = %s", whose)
    if participant is None:
        raise UnknownToken
    practice.judge(caller.terms, participant)
    return participant, sql.first(Share, "participant_id = %s ORDER BY number DESC", whose)


def _may_go_on(terms: Terms, participant: Participant) -> bool:
    if participant.preview or participant.excluded or not participant.study.offers_more_shares:
        return False
    leases.reclaim(terms, participant)
    return demand.has_room(terms, participant.pk)


def session(
    terms: Terms, participant: Participant, share: Share | None, first_token: str | None
) -> Session:
    """`first_token` is None on any device but their first."""
    known: Session = {
        "participant": participant.pseudonym,
        "preview": participant.preview,
        "began": participant.consented_at.isoformat(timespec="seconds"),
        "study_state": terms.state,
        "time_factor": participant.time_factor,
        "first": first_token is not None,
        "withdrawal_code": first_token and withdrawal_code(first_token),
    }
    if share is None:
        known |= {"state": "screened_out", "feedback": practice.feedback(terms, participant)}
        return known | _completion(participant)
    if share.stopped == Share.Stopped.LAPSED:
        return known | {"state": "closed", "completion": recruitment.NO_COMPLETION}
    trials = _pending_trials(terms, participant)
    unanswered = sum(not trial["practice"] for trial in trials)
    to_come = share.size - share.dealt
    figures = {"size": share.size, "answered": share.dealt - unanswered}
    known |= {"share": {"number": share.number, **figures}, "trials": trials, "more": to_come > 0}
    if practice.bars_the_task(participant):
        known |= {"trials": [trial for trial in trials if trial["practice"]], "more": True}
    if participant.practice and share.number == 1 and not figures["answered"]:
        known["feedback"] = practice.feedback(terms, participant)
    if not share.finished_at:
        earned = _completion(participant) if share.number > 1 else {}
        return known | {"state": "working", "fair_checks": fair_checks.unanswered(share)} | earned
    known |= {"state": "finished", "another_share": _may_go_on(terms, participant)}
    return known | _completion(participant) | _closing(participant)


def _closing(participant: Participant) -> Session:
    """The debriefing is not in the page, where it could be read beforehand."""
    debriefing = participant.study.debriefing
    return {
        "last_questions": questionnaire.awaits_last_answers(participant),
        "debriefing": debriefing and formatted(debriefing),
    }


def _completion(participant: Participant) -> Session:
    return {"completion": recruitment.earned(participant)}


def _pending_trials(terms: Terms, participant: Participant) -> list[dict[str, Any]]:
    """Nothing here tells a check or an anchor from a real item."""
    found = sql.rows(
        """SELECT t.id, content, arrangement, role, expected, shown, revision
           FROM survey_trial t JOIN survey_item i ON i.id = item_id
           WHERE participant_id = %s AND pending ORDER BY position""",
        [participant.pk],
    )
    return [
        {
            "id": id,
            **terms.kind.shown(json.loads(content), arrangement),
            "practice": role == Role.PRACTICE,
            **({"judged": True} if role == Role.PRACTICE and expected else {}),
            "shown": bool(shown),
            "revision": 0 if revision is None else revision + 1,
        }
        for id, content, arrangement, role, expected, shown, revision in found
    ]
