"""One standard put to one language model: the prompts, and what is made of the replies."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

import pandas as pd

from wordjury.errors import InputError
from wordjury.raters.answers import Answer
from wordjury.raters.briefing import Briefing
from wordjury.raters.client import Failure
from wordjury.raters.completing import Sampling, sampling
from wordjury.raters.questions import Way, filled, wording_of
from wordjury.raters.replies import Reply, read_reply
from wordjury.spaces.vocabulary import are_tagged, without_tag
from wordjury.standards import Standard
from wordjury.standards.base import Options
from wordjury.standards.result import Measured, Result
from wordjury.standards.wording import LANGUAGE_MODEL, shortened


@dataclass(frozen=True)
class Exchange:
    """One call, as it is kept. A call that failed has a `problem`, and is not kept."""

    raw: str
    settings: Sampling
    time: str = ""
    problem: str = ""

    @classmethod
    def now(cls, raw: str, settings: Sampling) -> "Exchange":
        read_reply(raw)  # It raises `Failure` for what must not be kept.
        return cls(raw, settings, datetime.now(UTC).isoformat(timespec="seconds"))

    @classmethod
    def failed(cls, failure: Failure) -> "Exchange":
        return cls(failure.said, {}, problem=failure.message)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Exchange":
        return cls(**json.loads(data))

    def to_bytes(self) -> bytes:
        return json.dumps({"raw": self.raw, "settings": self.settings, "time": self.time}).encode()

    @cached_property
    def reply(self) -> Reply:
        return Reply("") if self.problem else read_reply(self.raw)


class Interview:
    def __init__(self, standard: Standard, way: Way, briefing: Briefing) -> None:
        self.standard, self.way, self.briefing = standard, way, briefing
        self.template = briefing.prompt or way.prompt
        known = wording_of(standard, way)
        asked = known or way.asked
        self.scale = (briefing.ends or asked.scale or way.asked.scale) if way.asked.scale else None
        self.wording = {"instructions": asked.instructions}
        if self.scale:
            self.wording |= {"low": str(self.scale[0]), "high": str(self.scale[1])}
        self.source = "the standard's" if known else "Wordjury's"
        if briefing.prompt:
            self.source = "the researcher's"
        self.items = way.items(standard).fillna("").reset_index(drop=True)
        shown = self.items.apply(_as_shown).to_dict("records")
        self.shown = [{str(name): text for name, text in item.items()} for item in shown]
        self.prompts = [filled(self.template, self.wording | item) for item in self.shown]

    @property
    def sampling(self) -> Sampling:
        form = self.way.form(self.shown[0], self.standard, self.scale)
        tokens = self.briefing.max_tokens or form.tokens
        return sampling(max_tokens=tokens, seed=self.briefing.seed, weighed=form.weighed)

    def measure(self, exchanges: Mapping[str, Exchange], options: Options) -> Measured:
        """`exchanges` are by their prompt."""
        made = [exchanges[prompt] for prompt in self.prompts]
        answers = [
            self.way.form(item, self.standard, self.scale).read(exchange.reply)
            for item, exchange in zip(self.shown, made, strict=True)
        ]
        measured = self.way.measure(self.standard, answers, options)
        figures = {
            "answered_by": LANGUAGE_MODEL,
            "asked_to": self.way.name,
            "wording": self.source,
            "prompt": self.general_prompt,
            "served_by": ", ".join(sorted({one.reply.served_by for one in made} - {""})),
            "replies": len(answers),
            "unusable": answers.count(None),
            "with_probabilities": sum(1 for answer in answers if answer and answer.chances),
        }
        return replace(
            measured,
            figures={**measured.figures, **figures},
            per_item=measured.per_item.assign(answered_by=LANGUAGE_MODEL),
            tables={**measured.tables, "replies": self._transcript(made, answers)},
            notes=(*self._notes(made, answers), *measured.notes),
        )

    @property
    def general_prompt(self) -> str:
        """With the wording filled in, and the items' places left open."""
        return filled(self.template, self.wording | {name: f"{{{name}}}" for name in self.items})

    def _transcript(self, made: list[Exchange], answers: list[Answer | None]) -> pd.DataFrame:
        chances = [answer.chances if answer else {} for answer in answers]
        return self.items.assign(
            answered_by=LANGUAGE_MODEL,
            prompt=self.prompts,
            model_reply=[one.reply.text for one in made],
            model_answer=[answer.text if answer else "" for answer in answers],
            probabilities=[json.dumps(one) if one else "" for one in chances],
            problem=["" if ok else _problem(one) for one, ok in zip(made, answers, strict=True)],
            settings=[json.dumps(one.settings) for one in made],
            time=[one.time for one in made],
            raw_reply=[one.raw for one in made],
        )

    def _notes(self, made: list[Exchange], answers: list[Answer | None]) -> Iterable[str]:
        missing = [one for one, answer in zip(made, answers, strict=True) if not answer]
        if unusable := [one.reply for one in missing if not one.problem]:
            example = shortened(" ".join(unusable[0].text.split()), 80)
            note = f"{len(unusable):,} of {len(made):,} replies were unusable and count as missing"
            yield f"{note}, such as “{example}”" if example else note
        if any(reply.cut_off for reply in unusable):
            yield "some replies were cut off: a model that thinks aloud needs more --max-tokens"
        if failed := [one.problem for one in missing if one.problem]:
            note = f"calls that failed and count as missing: {len(failed)} ({failed[0]})"
            yield f"{note}. Scoring it again repeats only those"
        if self.source == "Wordjury's":
            yield "the standard's own wording is not known, so the model was given Wordjury's"
        if any("temperature" not in one.settings for one in made if not one.problem):
            yield "the server refused a temperature of 0, so another run may give other answers"


def replies_table(results: Sequence[Result]) -> pd.DataFrame:
    """Every call behind these results."""
    tables = [
        pd.DataFrame({"model": one.model, "standard": one.standard, **one.tables["replies"]})
        for one in results
        if "replies" in one.tables
    ]
    if not tables:
        raise InputError("there are no replies to write: only a chat: model gives them")
    return pd.concat(tables, ignore_index=True)


def _as_shown(texts: pd.Series) -> pd.Series:
    """People saw `town`, where a standard's file has `town-n`."""
    return texts.map(without_tag) if are_tagged(texts.tolist()) else texts


def _problem(exchange: Exchange) -> str:
    if exchange.problem:
        return exchange.problem
    if exchange.reply.refused:
        return "refused"
    return "cut off" if exchange.reply.cut_off else "not an answer"
