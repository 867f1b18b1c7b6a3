"""Withdrawing from a study, and taking one's data along."""

import base64
import hashlib
import re
import unicodedata
from typing import Any

from django.db import transaction
from django.db.models import F

from survey.kinds import get_kind
from survey.kinds.base import Kind
from survey.models import FormerParticipant, Invitation, Participant, Study, Tally
from survey.participation import borrowed_items, counting, exclusion, sql, traces
from survey.participation.devices import find_devices
from survey.participation.terms import Terms, lock
from survey.signals import judgments_withdrawn, participant_erased
from wordjury_base import history
from wordjury_base.hashing import digest


def withdrawal_code(token: str) -> str:
    """Made from the first device's token, so the server need keep neither."""
    letters = base64.b32encode(hashlib.sha256(f"withdraw {token}".encode()).digest()).decode()
    return "-".join(letters[start : start + 4] for start in range(0, 20, 4))


def withdrawal_digest(code: str) -> str:
    """The same however the code is typed back. It never holds 0, 1 or 8."""
    typed = unicodedata.normalize("NFKC", code).upper().translate(str.maketrans("018", "OIB"))
    return digest(re.sub("[^A-Z2-7]", "", typed))


def withdraw(code: str) -> bool:
    """Whether the code was anybody's."""
    stored = withdrawal_digest(code)
    participant = Participant.objects.select_related("study").filter(withdrawal=stored).first()
    if participant is None:
        return _erase_former(stored)
    erase(participant)
    return True


@transaction.atomic
def erase(participant: Participant, user: Any = None) -> None:
    study = participant.study
    try:
        terms = lock(study.pk)
        participant.refresh_from_db(fields=["answered"])
    except (LookupError, Participant.DoesNotExist):
        _erase_former(participant.withdrawal)  # Their study may have been deleted while we waited.
        return
    exclusion.forget_reasons(study, [participant])
    _delete(terms, participant)
    if participant.preview:
        return
    traces.leave(study, [participant])
    Tally.objects.filter(study=study).update(withdrawn=F("withdrawn") + 1)
    history.record(user, study, "Erased a participant." if user else "A participant withdrew.")
    participant_erased.send(Participant, study=study, pseudonym=participant.pseudonym)
    _erase_copies(study.pk, participant.pseudonym)


def _erase_copies(study_id: int, pseudonym: str) -> None:
    borrowed_items.erase_items(study_id, pseudonym)
    judgments_withdrawn.send(Participant, study_id=study_id, pseudonym=pseudonym)


@transaction.atomic
def take_back_consent(study: Study, token: str) -> None:
    """Undo a join whose reply never reached somebody who then declined. It leaves no trace."""
    terms, device = lock(study.pk), find_devices([token]).get(token)
    if device is None or not device.first:
        return
    idle = study.participants.filter(status=Participant.Status.WORKING, answered=0)
    if participant := idle.filter(pk=device.participant).first():
        Invitation.objects.filter(participant=participant).update(used=False)
        _delete(terms, participant)


def _delete(terms: Terms, participant: Participant) -> None:
    exclusion.give_up_places(terms, participant.pk, excluded=True)
    delete_trials(terms.kind, [participant])
    Participant.objects.filter(pk=participant.pk).delete()


def delete_with_study(study: Study, people: list[Participant]) -> None:
    """Keep only what lets them withdraw later, and what keeps them out of its follow-ups."""
    answered = [each for each in people if each.answered and not each.preview]
    traces.leave(study, answered)
    exclusion.forget_reasons(study, people)
    FormerParticipant.objects.bulk_create(
        FormerParticipant(withdrawal=each.withdrawal, study_id=study.pk, pseudonym=each.pseudonym)
        for each in answered
    )
    delete_trials(get_kind(study.kind), people)
    study.participants.filter(pk__in=[each.pk for each in people]).delete()


def _erase_former(stored: str) -> bool:
    former = FormerParticipant.objects.filter(withdrawal=stored).first()
    if former is None:
        return False
    with transaction.atomic():
        # Two withdrawals must not rewrite one frozen table at once, and the study's lock is gone.
        fellows = FormerParticipant.objects.filter(study_id=former.study_id).order_by("pk")
        list(fellows.select_for_update().values_list("pk"))
        former.delete()
        _erase_copies(former.study_id, former.pseudonym)
    return True


def delete_trials(kind: Kind, people: list[Participant]) -> None:
    """Django's cascade would load every row first."""
    for some in counting.in_parts(person.pk for person in people):
        theirs = f"FROM survey_trial WHERE participant_id IN ({sql.marks(some)})"
        answers = kind.answer_model._meta.db_table
        sql.run(f"DELETE FROM {answers} WHERE trial_id IN (SELECT id {theirs})", some)
        sql.run(f"DELETE {theirs}", some)
