"""Practice that has an expected answer: its feedback, and the pass mark.

An answer is judged as an attention check is, and only once, since feedback gives the answer away.
Everything here runs under the study's lock.
"""

from typing import Any

from django.db.models import Q

from survey.models import Item, Participant, Role, Verdict
from survey.participation import counting, leases, reseating
from survey.participation.judgments import read_judgments
from survey.participation.terms import Terms

_VERDICTS = {True: Verdict.RIGHT, False: Verdict.WRONG, None: Verdict.CUT_SHORT}


def expect(participant: Participant, practice: list[int]) -> None:
    """Note which of the practice that they are dealt is to be judged."""
    judged = Item.objects.filter(pk__in=practice).exclude(expected="").order_by("pk")
    if awaited := {str(item): Verdict.AWAITED for item in judged.values_list("pk", flat=True)}:
        participant.practice = awaited
        participant.save(update_fields=["practice"])


def is_under_way(participant: Participant) -> bool:
    return Verdict.AWAITED in participant.practice.values()


def bars_the_task(participant: Participant) -> bool:
    return is_under_way(participant) and participant.study.pass_mark is not None


def judge(terms: Terms, participant: Participant) -> None:
    """Judge the answers that have arrived. With the last, screen out somebody below the mark."""
    if not is_under_way(participant):
        return
    awaited = [item for item, given in participant.practice.items() if given == Verdict.AWAITED]
    answered = participant.trials.filter(item__in=awaited, pending=False)
    keys = list(answered.values_list("pk", "item", "item__expected"))
    if not keys:
        return
    rules = terms.kind.rules(terms.options)
    for trial, item, key in keys:
        answer = read_judgments(terms.kind, rules, Q(trial=trial))
        participant.practice[str(item)] = _VERDICTS[rules.passes(answer, key)]
    participant.save(update_fields=["practice"])
    _apply_pass_mark(terms, participant)


def waive(terms: Terms, participant: Participant, items: set[str]) -> None:
    """Forget these items. Somebody who awaited only them is judged on the rest."""
    was_barred = bars_the_task(participant) and participant.status == Participant.Status.WORKING
    participant.practice = {k: v for k, v in participant.practice.items() if k not in items}
    participant.save(update_fields=["practice"])
    if was_barred:
        _apply_pass_mark(terms, participant)


def _apply_pass_mark(terms: Terms, participant: Participant) -> None:
    if not is_under_way(participant) and passed(participant) < (participant.study.pass_mark or 0):
        _screen_out(terms, participant)


def passed(participant: Participant) -> int:
    """A trial that was cut short was no fair test, and is not held against them."""
    return sum(v in (Verdict.RIGHT, Verdict.CUT_SHORT) for v in participant.practice.values())


def _screen_out(terms: Terms, participant: Participant) -> None:
    """Their share goes, so they are like anybody else who was screened out."""
    leases.release(participant.pk)
    unearned = participant.trials.filter(Q(pending=True) | ~Q(item__role=Role.PRACTICE))
    answered = list(unearned.filter(pending=False).values_list("item", flat=True))
    unearned.delete()
    counting.recount(terms, answered)
    reseating.note_deletion(terms, answered)
    participant.shares.all().delete()
    participant.screen_out(Participant.Screen.PRACTICE)
    participant.save(update_fields=["status", "screened_by"])


def feedback(terms: Terms, participant: Participant) -> list[dict[str, Any]]:
    """On each answer that has been judged."""
    judged = [item for item, given in participant.practice.items() if given != Verdict.AWAITED]
    if not judged:
        return []
    trials = participant.trials.filter(item__in=judged).select_related("item").order_by("position")
    return [
        {
            "trial": trial.pk,
            "verdict": participant.practice[str(trial.item_id)],
            "item": terms.kind.shown(trial.item.content, 0),
            "expected": trial.item.expected,
            "explanation": trial.item.explanation,
        }
        for trial in trials
    ]
