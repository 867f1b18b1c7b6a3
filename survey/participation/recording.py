"""The one writer of responses: which entries are taken, and what their senders are told."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from survey import entries
from survey.entries import Rejected
from survey.kinds.base import Entry, Reply
from survey.models import Share
from survey.participation import counting, fair_checks, progress, questionnaire, sql
from survey.participation.devices import Device, find_devices
from survey.participation.ledger import Ledger, TrialState, load_trials
from survey.participation.terms import Terms, lock

_MAX_ID = 2**63 - 1

Result = dict[str, str | bool]


def record(batch: list[Any]) -> list[Result]:
    """Store a batch in one transaction. Each entry is stored, a duplicate or rejected, for good."""
    results = [_rejection("unknown token")] * len(batch)
    tokens = [_token(entry) for entry in batch]
    devices = find_devices(tokens)
    by_study: dict[int, dict[int, Device]] = defaultdict(dict)  # the sender of each place
    for place, token in enumerate(tokens):
        if device := devices.get(token):
            by_study[device.study][place] = device
    refit = []
    with transaction.atomic():
        sql.prefer_indexes()
        for study, senders in sorted(by_study.items()):  # in one order, so that none can deadlock
            terms = lock(study)
            ledger = Ledger(terms, late=not terms.is_running)
            trials = _named_trials(batch, senders)
            for place, device in senders.items():
                results[place] = _take(ledger, trials, device, batch[place])
            ledger.write_answers()
            ledger.write_progress()
            if ledger.refit_is_due:
                refit.append(terms)
    for terms in refit:
        counting.refit_rule(terms)
    return results


def record_replies(terms: Terms, replies: Mapping[tuple[int, int], Reply]) -> None:
    """Answer every trial of a study whose people have no browser. Needs the lock.

    Each reply is listed under the ids of its participant and its item.
    """
    ledger = Ledger(terms, late=False)
    people = progress.load("study_id = %s", [terms.study])
    for trial in load_trials(people, "t.study_id = %s ORDER BY t.id", [terms.study]).values():
        ledger.add(trial, replies[trial.person.participant, trial.count.item])
    ledger.write_answers()


def _token(entry: Any) -> str:
    try:
        return entries.token(entry.get("token")) if isinstance(entry, dict) else ""
    except Rejected:
        return ""


def _named_trials(batch: list[Entry], senders: dict[int, Device]) -> dict[int, TrialState]:
    named = (batch[place].get("trial") for place in senders)
    ids = list({id for id in named if type(id) is int and 0 < id <= _MAX_ID})
    if not ids:
        return {}
    participants = list({device.participant for device in senders.values()})
    people = progress.load(f"id IN ({sql.marks(participants)})", participants)
    return load_trials(people, f"t.id IN ({sql.marks(ids)})", ids)


def _take(ledger: Ledger, trials: dict[int, TrialState], device: Device, entry: Entry) -> Result:
    try:
        if "comment" in entry:
            return _receipt(_take_comment(device, entry))
        if "answers" in entry:
            given = entries.mapping(entry["answers"], "answers")
            return _receipt(questionnaire.take_last_answers(device.participant, given))
        if "check" in entry:
            return _receipt(fair_checks.take(_named_share(device, entry), entry))
        trial = trials.get(entries.whole(entry.get("trial"), "trial", _MAX_ID))
        if trial is None or trial.person.participant != device.participant:
            raise Rejected("that trial is not yours")
        if entry.get("shown") is True:
            return _receipt(ledger.show(trial))
        return _take_answer(ledger, device, trial, entry)
    except Rejected as error:
        return _rejection(str(error))


def _take_answer(ledger: Ledger, device: Device, trial: TrialState, entry: Entry) -> Result:
    kind = ledger.terms.kind
    most = 0 if kind.seen_once else entries.MAX_REVISION
    revision = entries.whole(entry.get("revision"), "revision", most)
    reply = kind.read(entry)
    kind.check(reply, ledger.terms.options)
    away_ms = entries.milliseconds(entry.get("away_ms", 0), "away_ms")
    if ledger.has(trial, revision):
        is_new, refusal = ledger.make_way(trial, reply), None
    else:
        refusal = _why_final(device, trial, reply)
        is_new = not refusal
    if is_new:
        was_pending = trial.pending
        ledger.add(trial, reply, device.id, revision, away_ms)
        if was_pending and not trial.pending:
            trial.person.signs.note(entry)
    result = _rejection(refusal) if refusal else _receipt(is_new)
    if trial.device != device.id and not reply.void:
        result["elsewhere"] = True  # Another device's answer stands, and they must be told.
    return result


def _why_final(device: Device, trial: TrialState, reply: Reply) -> str | None:
    """Why this device may not change the trial's answer, if it may not."""
    if trial.pending or trial.revision is None:
        return None
    if not (device.first or trial.device == device.id):
        return "that trial was answered on another device"
    if reply.draft:
        return "a draft cannot replace an answer"
    share = Share.objects.filter(participant_id=device.participant, number=trial.share)
    return "that share is finished" if share.filter(finished_at__isnull=False).exists() else None


def _take_comment(device: Device, entry: Entry) -> bool:
    comment = entries.text(entry["comment"], "a comment", entries.MAX_COMMENT)
    share = _named_share(device, entry)
    if share.comment:
        return False
    share.comment = comment
    share.save(update_fields=["comment"])
    return True


def _named_share(device: Device, entry: Entry) -> Share:
    number = entries.whole(entry.get("share"), "share", 2**31 - 1)
    share = Share.objects.filter(participant_id=device.participant, number=number).first()
    if share is None:
        raise Rejected("that share is not yours")
    return share


def _receipt(is_new: bool) -> Result:
    return {"result": "stored" if is_new else "duplicate"}


def _rejection(reason: str) -> Result:
    return {"result": "rejected", "reason": reason}
