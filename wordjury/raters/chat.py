"""A language model as a rater: `chat:NAME` at a server, and `chat:hf:NAME` on this machine."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields
from functools import cached_property
from threading import Event

from wordjury.encoders import hub
from wordjury.errors import InputError
from wordjury.progress import Progress
from wordjury.raters.briefing import Briefing
from wordjury.raters.calling import CalledModel, call_each, served_recipe
from wordjury.raters.client import Failure
from wordjury.raters.completing import Sampling, ServedCompleter
from wordjury.raters.interview import Exchange, Interview
from wordjury.raters.kept import KeptReplies
from wordjury.raters.local import LocalCompleter, check_writes
from wordjury.raters.questions import CONTEXTS, places, wording_of
from wordjury.spaces.lookup import Lookup
from wordjury.standards import Standard
from wordjury.standards.base import Options
from wordjury.standards.result import Measured
from wordjury.standards.wording import LANGUAGE_MODEL

# So many calls may fail for good before a run stops, lest one bad item block a standard.
TOLERATED = 3


class ChatModel(CalledModel):
    """The recipe of one that runs on this machine has a `revision` in place of a `server`."""

    kind = "chat"

    def check(self) -> None:
        super().check()
        self.briefing = Briefing(**{one.name: self.recipe[one.name] for one in fields(Briefing)})

    @property
    def reads_context(self) -> bool:
        prompt = self.briefing.prompt
        return not prompt or not places(prompt).isdisjoint(CONTEXTS)

    @property
    def is_local(self) -> bool:
        return "revision" in self.recipe

    @cached_property
    def source(self) -> hub.Source:
        return hub.from_hub(f"{self.recipe['called']}@{self.recipe['revision']}")

    def lacks(self, standard: Standard) -> str | None:
        if way := self.briefing.way_for(standard):
            if not (way.asked.instructions or wording_of(standard, way) or self.briefing.prompt):
                return "needs a --prompt, since it is not known what these people were asked"
            return way.lacks(standard)
        if self.briefing.ask:
            return f"is to {self.briefing.ask}, which is not the task of this kind of standard"
        if self.briefing.prompt:
            return "has a prompt for another kind of standard"
        return f"is a {LANGUAGE_MODEL}, and this kind of standard has no question for one"

    def interview(self, standard: Standard) -> Interview:
        way = self.briefing.way_for(standard)
        if way is None:
            raise InputError(f"{self.name} {self.lacks(standard)}", file=standard.name)
        return Interview(standard, way, self.briefing)

    def calls(self, standards: Sequence[Standard]) -> int:
        wanted = defaultdict(set)
        for interview in (self.interview(one) for one in standards if not self.lacks(one)):
            kept = self._kept(interview.sampling)
            wanted[kept.path].update(kept.lacking(interview.prompts))
        return sum(map(len, wanted.values()))

    def first_prompt(self, standards: Sequence[Standard]) -> str:
        return next(
            (self.interview(one).prompts[0] for one in standards if not self.lacks(one)), ""
        )

    def measured_on(self, standard: Standard, lookup: Lookup, options: Options) -> Measured:
        if options.lemmas or options.phrases:
            raise InputError(f"a {LANGUAGE_MODEL} takes neither --lemmas nor --phrases")
        interview = self.interview(standard)
        settings = interview.sampling
        kept = self._kept(settings)
        with kept.turn(options.progress):
            failures = self._ask(kept.lacking(interview.prompts), settings, options.progress)
        if failures and len(failures) == len(set(interview.prompts)):
            raise next(iter(failures.values()))
        exchanges = {prompt: Exchange.failed(failure) for prompt, failure in failures.items()}
        for prompt, data in kept.read(interview.prompts).items():
            exchanges[prompt] = Exchange.from_bytes(data)
        return interview.measure(exchanges, options)

    def _kept(self, settings: Sampling) -> KeptReplies:
        where = self.recipe["revision"] if self.is_local else self.server.address
        return KeptReplies(self.kind, where, self.recipe["called"], settings)

    def _ask(
        self, prompts: list[str], settings: Sampling, progress: Progress
    ) -> dict[str, Failure]:
        if not prompts:
            return {}
        self.before_making(len(prompts))
        completer: LocalCompleter | ServedCompleter
        if self.is_local:
            completer, at_once = LocalCompleter(self.source, settings), 1
        else:
            completer = ServedCompleter(self.server, self.recipe["called"], settings)
            at_once = self.at_once
        kept = self._kept(settings)

        def ask(prompt: str, stop: Event) -> None:
            raw, taken = completer.complete(prompt, stop)
            kept.write({prompt: Exchange.now(raw, taken).to_bytes()})

        step = f"Asking {self.name}"
        return call_each(
            prompts, ask, at_once=at_once, tolerated=TOLERATED, step=step, progress=progress
        )


def open_model(
    name: str,
    *,
    endpoint: str | None = None,
    ask: str | None = None,
    prompt: str | None = None,
    scale: str | None = None,
    max_tokens: int | None = None,
    seed: int = 0,
    concurrency: int | None = None,
    max_calls: int | None = None,
) -> ChatModel:
    """What `chat:NAME` stands for. It makes no call."""
    briefing = Briefing(ask=ask, prompt=prompt, scale=scale, max_tokens=max_tokens, seed=seed)
    if name.startswith(hub.SCHEME):
        model = local_model(hub.locate(name), briefing)
    else:
        model = served_model(name, endpoint, briefing)
    model.set_up(endpoint, concurrency, max_calls)
    return model


def served_model(name: str, endpoint: str | None, briefing: Briefing) -> ChatModel:
    return ChatModel(
        name=name, recipe=served_recipe(LANGUAGE_MODEL, name, endpoint) | asdict(briefing)
    )


def local_model(source: hub.Source, briefing: Briefing) -> ChatModel:
    check_writes(source)
    recipe = {"method": LANGUAGE_MODEL, "called": source.name, "revision": source.revision}
    model = ChatModel(name=source.name.rpartition("/")[2], recipe=recipe | asdict(briefing))
    model.source = source
    return model
