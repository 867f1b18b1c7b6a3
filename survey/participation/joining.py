"""Letting somebody into a study, or back into it."""

from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils import timezone

from survey.entries import Rejected
from survey.models import Invitation, Participant, Share, Study
from survey.participation import (
    dealing,
    join_limit,
    leases,
    questionnaire,
    quotas,
    recruitment,
    sessions,
    signed_links,
    sql,
    traces,
)
from survey.participation.devices import Device, find_devices
from survey.participation.erasure import take_back_consent, withdrawal_code, withdrawal_digest
from survey.participation.sessions import Session
from survey.participation.terms import Terms, lock
from wordjury_base.hashing import digest

MAX_DEVICES = 20


@dataclass(frozen=True)
class Visitor:
    token: str
    params: dict[str, str] = field(default_factory=dict)  # the link's query
    person: str = ""
    address: str = ""
    host: str = ""  # the name by which they reached this server
    consent: int | None = None  # the version that they agreed to
    answers: dict[str, Any] = field(default_factory=dict)


def join(study: Study, visitor: Visitor) -> Session:
    """Resume a known visitor, admit a new one who consents, or say why not."""
    if not _needs_signature(study, visitor):
        return _join(study, visitor)
    if link_pass := signed_links.pass_for(study, visitor.params, visitor.host):
        return _join(study, visitor) | {signed_links.PASS: link_pass}
    return _turn_away(study, "unverified")


def _needs_signature(study: Study, visitor: Visitor) -> bool:
    """A device that goes on with its own submission has shown one before."""
    if not signed_links.are_required(study):
        return False
    if recruitment.is_preview(study, visitor.params.get("preview")):
        return False
    ids = recruitment.recruiter_ids(study, visitor.params)
    return not study.participants.filter(tokens__digest=digest(visitor.token), **ids).exists()


@transaction.atomic
def _join(study: Study, visitor: Visitor) -> Session:
    sql.prefer_indexes()
    terms = lock(study.pk)
    study.refresh_from_db()  # Its settings may have changed while we waited.
    participant = Participant(study=study, **recruitment.recruiter_ids(study, visitor.params))
    if device := find_devices([visitor.token]).get(visitor.token):
        if device.study != study.pk:
            raise Rejected("that token belongs to another study")
        return _resume(Participant.objects.get(pk=device.participant), participant, visitor, device)
    if recruitment.is_preview(study, visitor.params.get("preview")):
        return _admit(terms, Participant(study=study, preview=True), visitor)
    participant.person = visitor.person and digest(visitor.person)
    if earlier := _same_recruit(study, participant.recruiter_id):
        return _resume(earlier, participant, visitor, None)
    if state := _refusal(terms, participant, visitor):
        return _turn_away(study, state)
    return _admit(terms, participant, visitor)


def decline(study: Study, token: str | None, params: dict[str, str]) -> Session:
    """Nothing is stored about somebody who does not consent, unless they took part before."""
    if token is not None:
        take_back_consent(study, token)
    if params.get("preview"):
        return {"state": "declined", "completion": recruitment.NO_COMPLETION}
    recruiter_id = recruitment.recruiter_ids(study, params).get("recruiter_id", "")
    known = _same_recruit(study, recruiter_id) or (token is not None and find_devices([token]))
    return _turn_away(study, "agreed_earlier" if known else "declined")


def _turn_away(study: Study, state: str) -> Session:
    return {"state": state, "completion": recruitment.completion(study, state)}


def _same_recruit(study: Study, recruiter_id: str) -> Participant | None:
    return study.participants.filter(recruiter_id=recruiter_id).first() if recruiter_id else None


def _resume(
    known: Participant, arriving: Participant, visitor: Visitor, device: Device | None
) -> Session:
    """A Prolific code pays one submission. A new one takes over only work that is unfinished."""
    stored = [known.recruiter_study, known.recruiter_session]
    named = [arriving.recruiter_study or stored[0], arriving.recruiter_session or stored[1]]
    if arriving.recruiter_id == known.recruiter_id and named != stored:
        if known.status == Participant.Status.WORKING:
            _take_over(known, stored, named)
        elif any(old and old != new for old, new in zip(stored, named, strict=True)):
            return _turn_away(arriving.study, "repeat")
    if device is None:
        if known.tokens.count() >= MAX_DEVICES:
            return {"state": "used"}
        known.tokens.create(digest=digest(visitor.token), first=False)
        known.shares.filter(stopped=Share.Stopped.LEFT).update(stopped="")
    return sessions.next_trials(visitor.token)


def _take_over(known: Participant, stored: list[str], named: list[str]) -> None:
    """An old link, reloaded, does not bring a replaced submission back."""
    if named not in known.replaced_submissions:
        Participant.objects.filter(pk=known.pk).update(
            recruiter_study=named[0],
            recruiter_session=named[1],
            replaced_submissions=[*known.replaced_submissions, stored][-MAX_DEVICES:],
        )


def _refusal(terms: Terms, participant: Participant, visitor: Visitor) -> str | None:
    study = participant.study
    if traces.was_erased(participant):
        return "withdrawn"
    if not terms.is_open:
        return "paused" if study.state == Study.State.PAUSED else "closed"
    if study.recruitment == Study.Recruitment.INVITATION:
        invitation = _invitation(study, visitor)
        if invitation is None or invitation.used:
            return "used" if invitation else "needs_id"
    elif not recruitment.accepts_id(study, participant.recruiter_id):
        return "needs_id"
    if traces.did_source_study(participant):
        return "blocked"
    if not leases.make_room(terms, participant):
        return "full"
    return "limited" if join_limit.is_reached(study, visitor.address) else None


def _invitation(study: Study, visitor: Visitor) -> Invitation | None:
    code = visitor.params.get(recruitment.INVITATION, "")
    return study.invitations.filter(code=code).first()


def _admit(terms: Terms, participant: Participant, visitor: Visitor) -> Session:
    if visitor.consent is None:
        return {"state": "new"}
    study = participant.study
    if not study.consent_texts.filter(version=visitor.consent).exists():
        raise Rejected("there is no such version of the consent text")
    participant.consent_version = visitor.consent
    participant.answers, admitted = questionnaire.read(study, visitor.answers)
    participant.withdrawal = withdrawal_digest(withdrawal_code(visitor.token))
    if not admitted:
        participant.screen_out(Participant.Screen.ANSWERS)
    elif not quotas.has_place(participant):
        participant.screen_out(Participant.Screen.QUOTA)
    if not (terms.rehearsal or participant.preview):
        participant.claimed_until = timezone.now().timestamp()
    participant.save()
    participant.tokens.create(digest=digest(visitor.token), first=True)
    if not participant.preview:
        join_limit.count(study, visitor.address)
        if study.recruitment == Study.Recruitment.INVITATION:
            code = visitor.params[recruitment.INVITATION]
            study.invitations.filter(code=code).update(used=True, participant=participant)
    share = None if participant.screened_by else dealing.start_share(terms, participant, 1)
    return sessions.session(terms, participant, share, visitor.token)
