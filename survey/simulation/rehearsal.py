"""Playing simulated participants in this process, through the code that serves real ones."""

from collections import deque
from collections.abc import Generator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from survey.design.item_lists import listed_items
from survey.entries import MAX_BATCH
from survey.kinds import get_kind
from survey.models import Invitation, Question, Study
from survey.participation import joining, recording, recruitment, sessions
from survey.simulation.persona import Known, Persona, indexed, manners, right_answers
from survey.simulation.visit import Call, Visit
from wordjury.errors import InputError
from wordjury.progress import Progress, silent


@dataclass(frozen=True)
class Rehearsal:
    acknowledged: int
    manners: dict[str, str]  # of those who got in, by pseudonym


def rehearse(
    study: Study,
    participants: int,
    *,
    seed: int = 0,
    careless: float = 0.0,
    known: Known | None = None,
    at_once: int = 50,
    progress: Progress = silent,
) -> Rehearsal:
    """`at_once` people take turns, call by call. Careful ones know the checks' answers."""
    if not study.rehearsal:
        raise InputError("only a rehearsal study takes simulated participants")
    kind = get_kind(study.kind)
    checks = right_answers(kind.shape, listed_items(study).exclude(expected=""))
    known = indexed(kind.shape, {**checks, **(known or {})})
    questions = list(study.questions.all())
    visits = [
        Visit(
            Persona(kind, study.options, manner, f"{seed} {place}", known, study.seed),
            {"consent": study.consent_version, "answers": _answers(questions, place)},
            batch=MAX_BATCH,
        )
        for place, manner in enumerate(manners(participants, careless, seed))
    ]
    waiting = deque(visits)
    present: dict[Generator[Call, Any, None], Any] = {}  # each with the reply to their last call
    while waiting or present:
        while waiting and len(present) < at_once:
            present[waiting.popleft().calls()] = None
        asking = {}
        for calls, reply in present.items():
            with suppress(StopIteration):
                asking[calls] = calls.send(reply)
        present = dict(zip(asking, _serve(study, list(asking.values())), strict=True))
        progress("Simulating participants", 1 - (len(waiting) + len(present)) / participants)
    joined = {visit.pseudonym: visit.persona.manner for visit in visits if visit.pseudonym}
    return Rehearsal(sum(visit.acknowledged for visit in visits), joined)


def _serve(study: Study, calls: list[Call]) -> list[dict[str, Any]]:
    """Answers are stored together, and so are new blocks, as on a busy server."""
    sent = [entry for name, body in calls if name == "answers" for entry in body["entries"]]
    asked: list[Any] = [(body["token"], None) for name, body in calls if name == "next"]
    results = iter(recording.record(sent) if sent else ())
    blocks = iter(sessions.next_trials_for_all(asked) if asked else ())

    def reply(name: str, body: dict[str, Any]) -> dict[str, Any]:
        if name == "answers":
            return {"results": list(islice(results, len(body["entries"])))}
        if name == "join":
            return joining.join(study, joining.Visitor(params=_link(study, body["token"]), **body))
        return next(blocks) if name == "next" else sessions.finish(body["token"])

    return [reply(name, body) for name, body in calls]


def _link(study: Study, token: str) -> dict[str, str]:
    if study.recruitment == Study.Recruitment.INVITATION:
        return {recruitment.INVITATION: Invitation.objects.create(study=study).code}
    return recruitment.simulated_ids(token[:12])


def _answers(questions: list[Question], place: int) -> dict[str, str | float]:
    """People take turns at the places of each quota, so that all of them fill."""
    answers = {}
    for question in questions:
        places = [answer for answer, most in question.limits for _ in range(most)]
        answers[question.key] = places[place % len(places)] if places else _admissible(question)
    return answers


def _admissible(question: Question) -> str | float:
    if question.numeric:
        return next(
            n
            for n in (30, question.minimum, question.maximum)
            if n is not None and question.admits(n)
        )
    offered = question.options or [*question.accepted.split("\n"), "simulated"]
    return next((each for each in offered if each.strip() and question.admits(each)), offered[0])
