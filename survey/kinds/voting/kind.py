"""Voting: is this candidate an appropriate synonym?"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from django import forms

from survey import entries
from survey.kinds.base import OWN_INSTRUCTIONS, Entry, Kind, Options, Preset, Reply, Words
from survey.kinds.obvious_pairs import pair_checks
from survey.kinds.voting.easy_sentences import FITTING, UNFITTING
from survey.kinds.voting.models import UNDO, VOTES, Vote
from survey.languages import by_language, items_by_language
from survey.models import Item, Role, Study
from wordjury.errors import InputError
from wordjury.tasks.base import Task
from wordjury.tasks.votes.task import SUBSTITUTABILITY, TASK
from wordjury.words import fold

if TYPE_CHECKING:
    from survey.simulation.persona import Persona
    from wordjury.tasks.record import Record
    from wordjury.tasks.votes.stopping import StoppingRule

_FEWEST_AUDITED = 20


class Answers(forms.Form):
    unsure = forms.BooleanField(
        label="Offer “Unsure”",
        initial=True,
        required=False,
        help_text="Without it, people must answer yes or no, as in Kasahara’s study.",
    )


class Settings(Answers):
    threshold = forms.FloatField(
        initial=0.5,
        min_value=0,
        max_value=0.99,
        help_text="A synonym needs strictly more than this proportion of yes votes.",
    )
    early_stopping = forms.BooleanField(
        initial=False,
        required=False,
        help_text="Stop asking about a pair once the full panel's verdict is all but certain.",
    )
    confidence = forms.FloatField(
        label="Certainty needed to stop", initial=0.99, min_value=0.8, max_value=1
    )
    audit_share = forms.FloatField(
        label="Proportion of pairs in the audit sample",
        initial=0.05,
        min_value=0.01,
        max_value=1,
        help_text="With early stopping these still get the full panel, to measure agreement.",
    )


class Voting(Kind):
    name = "voting"
    label = "Voting"
    task: Task = TASK
    stage = "Vote"
    step = 2
    settings_form: type[forms.Form] = Settings
    answer_model = Vote
    paper_panel = 76
    share_size = 400
    least_seconds = 0.25
    presets = {
        "voting": Preset(
            "Vote on synonyms",
            "Kasahara’s design: 76 people judge each of your pairs, "
            "and more than half must accept it.",
        )
    }
    titles = by_language("title", "Is it a synonym?")
    practice = items_by_language("practice", "quick / fast; tired / weary")
    expected_help = "yes or no."
    design_columns: tuple[str, ...] = ("audit",)
    rule_columns: tuple[str, ...] = (
        "threshold",
        "stop_confidence",
        "stop_prior_yes",
        "stop_prior_no",
    )
    exports_unasked = True  # so that a standard knows that the pair is undecided
    judged = "each candidate is a synonym of its stimulus"

    def read(self, entry: Entry) -> Reply:
        vote = entry.get("vote")
        if vote not in (*VOTES, UNDO):
            raise entries.Rejected("vote must be yes, no, unsure or undo")
        row = {"time_ms": entries.milliseconds(entry.get("time_ms")), "vote": vote}
        return Reply([row], hit=vote == "yes", undone=vote == UNDO)

    def check(self, reply: Reply, options: Options) -> None:
        if reply.rows[0]["vote"] == "unsure" and not _offers_unsure(options):
            raise entries.Rejected("in this study a vote must be yes, no or undo")

    def read_expected(self, text: str) -> str:
        if fold(text) not in ("yes", "no"):
            raise InputError(f"the expected vote must be yes or no, not “{text}”")
        return fold(text)

    def seconds_per_trial(self, options: Options) -> float:
        return 2.0

    def checks(self, language: str) -> dict[Words, str]:
        return pair_checks(language, alike="yes", unrelated="no")

    def page_options(self, options: Options) -> dict[str, Any]:
        return {}  # Voters could play to the threshold.

    def page_context(self, options: Options) -> dict[str, Any]:
        return {"variant": self.name, "unsure": _offers_unsure(options)}

    def draw(self, study: Study, shuffled: list[Item]) -> None:
        if self.stops_early(study):
            real = [item for item in shuffled if item.role == Role.REAL]
            size = max(_FEWEST_AUDITED, round(len(real) * study.options["audit_share"]))
            for item in real[:size]:
                item.audit = True

    def stopping_rule(
        self, panel: int | None, options: Options, fitted: Entry
    ) -> "StoppingRule | None":
        if not (panel and options.get("early_stopping")):
            return None
        from wordjury.tasks.votes.stopping import UNIFORM, StoppingRule

        yes, no = fitted.get("prior", UNIFORM)
        return StoppingRule(panel, options["threshold"], options["confidence"], (yes, no))

    def fit_rule(self, hits: list[int], counted: list[int]) -> dict[str, Any]:
        from wordjury.tasks.votes.stopping import fit_prior

        return {"prior": fit_prior(hits, counted)}

    def rule_values(self, study: Study) -> dict[str, float]:
        rule = self.stopping_rule(study.panel, study.options, study.tally.fitted)
        yes, no = rule.prior if rule else (math.nan, math.nan)
        return {
            "threshold": study.options["threshold"],
            "stop_confidence": rule.confidence if rule else math.nan,
            "stop_prior_yes": yes,
            "stop_prior_no": no,
        }

    def procedure(self, record: "Record") -> Iterator[str]:
        yield f"In a browser, voters judged whether {self.judged}."
        if record.instructions:
            yield f"Voters followed {OWN_INSTRUCTIONS}."

    def simulate(self, trials: list[Entry], persona: "Persona") -> list[dict[str, Any]]:
        return [{"vote": _vote(trial, persona), "time_ms": persona.time(1800)} for trial in trials]


class Substitution(Voting):
    name = "substitution"
    variant_of = "voting"
    label = "Voting in context"
    needs_context = True
    paper_panel = 10
    share_size = 150
    presets = {
        "substitution": Preset(
            "Vote on substitutes in context",
            "10 people judge whether each of your candidates can replace the marked word.",
        )
    }
    titles = by_language("title", "Can it replace the word?")
    practice = items_by_language("practice", "quick / fast / She is a **quick** reader.")
    judged = "each candidate could replace the marked word and keep the meaning of its context"

    def seconds_per_trial(self, options: Options) -> float:
        return 5.0

    def checks(self, language: str) -> dict[Words, str]:
        fitting = dict.fromkeys(FITTING.get(language, ()), "yes")
        return fitting | dict.fromkeys(UNFITTING.get(language, ()), "no")


class Substitutability(Substitution):
    """Miller and Charles's: the word that the sentence was written for is not shown."""

    name = "substitutability"
    label = "Substitutability"
    task = SUBSTITUTABILITY
    settings_form = Answers
    presets = {
        "substitutability": Preset(
            "Words in each other’s sentences",
            "After Miller and Charles: 10 people judge whether a word fits the gap in another "
            "word’s sentence. A study of sentence writing can supply the sentences.",
        )
    }
    titles = by_language("title", "Does the word fit?")
    design_columns = rule_columns = ()
    exports_unasked = False
    judged = "a word fitted a sentence from which another word had been left out"

    def rule_values(self, study: Study) -> dict[str, float]:
        return {}

    def procedure(self, record: "Record") -> Iterator[str]:
        yield from super().procedure(record)
        if _offers_unsure(record.options):
            yield "An unsure vote did not count as a yes."


def _offers_unsure(options: Options) -> bool:
    """A study from before the setting offers it."""
    return bool(options.get("unsure", True))


def _vote(trial: Entry, persona: "Persona") -> str:
    if persona.manner == "same":
        return persona.habit(["yes", "no"])
    if persona.careless:
        return persona.random.choice(["yes", "no"])
    known = persona.known(trial)
    if known is None:
        acceptance = persona.truth(trial).betavariate(0.6, 2)
    else:
        acceptance = {"yes": 0.96, "no": 0.04}.get(known) or float(known)
    if persona.random.random() < acceptance:
        return "yes"
    doubts = persona.random.random() < 0.15 * acceptance
    return "unsure" if doubts and _offers_unsure(persona.options) else "no"


KIND = Voting()
VARIANTS = (Substitution(), Substitutability())
