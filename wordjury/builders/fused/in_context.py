"""The fused model that reads the sentence: a weighted sum of its own scores and further clues."""

import copy
import hashlib
import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from wordjury.builders.fused.clues import BLOCKS, CLUES, Clues
from wordjury.builders.fused.formula import FusedModel
from wordjury.encoders import HUB_NAME, hub
from wordjury.encoders.model import Encoder
from wordjury.errors import InputError
from wordjury.progress import Progress, silent
from wordjury.spaces.context import Use
from wordjury.spaces.model import Model
from wordjury.spaces.vocabulary import MISSING
from wordjury.standards.base import StandardType

PATH = Path(__file__).with_name("context_weights.json")


@dataclass(frozen=True)
class ContextWeights:
    """`python -m perf.context --write` fits them again."""

    fitted_on: list[str]
    fitted_with: str
    weights: dict[str, float]

    @classmethod
    def shipped(cls) -> Self:
        return cls(**json.loads(PATH.read_bytes()))

    @property
    def text(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"


class ReadingModel(Model):
    """Without a sentence it is `plain`. Its language model is a name and a revision on the Hub."""

    kind = "fused-context"
    stored = ("plain", "hub_name", "weights")

    def __init__(
        self,
        words: Iterable[str],
        *,
        plain: FusedModel,
        hub_name: str,
        weights: dict[str, float],
        **about: Any,
    ) -> None:
        super().__init__(words, **about)
        self.plain, self.hub_name, self.weights = plain, hub_name, weights
        self.progress: Progress = silent
        if not (isinstance(plain, FusedModel) and plain.words == self.words):
            raise InputError("the fused model is damaged (its two lists of words differ)")

    @property
    def settings(self) -> dict[str, Any]:
        return {"revision": self.hub_name.partition("@")[2]}

    def check(self) -> None:
        self.plain.check()
        try:
            whole = HUB_NAME.fullmatch(self.hub_name) and self.plain.blocks.keys() >= set(BLOCKS)
            sound = all(name in CLUES and math.isfinite(one) for name, one in self.weights.items())
        except (TypeError, AttributeError):
            whole = sound = False
        if not (whole and sound):
            raise InputError("the fused model is damaged (in the part that reads sentences)")

    def similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self.plain.similarities(first, second)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return self.plain.scores(rows)

    def suited_to(self, type: StandardType) -> Model:
        """A sentence changes which words it retrieves, and never the similarity of two words."""
        if type.ranks_vocabulary:
            return self
        plain = copy.copy(self.plain)
        vars(plain).update(self.about)
        return plain

    def reporting_to(self, progress: Progress) -> Self:
        model = copy.copy(self)
        model.progress = progress
        return model

    def in_context(self, uses: Sequence[Use], words: Sequence[str]) -> tuple[Model, np.ndarray]:
        rows = self.vocabulary.rows([use.word for use in uses])
        places = [at for at, use in enumerate(uses) if use.has_context and rows[at] != MISSING]
        if not places:
            return self, rows
        self.progress("Loading the language model", None)
        clues = self.clues()
        readings = []
        found = clues.network.states([uses[place] for place in places], self.progress)
        for place, states in zip(places, found, strict=True):
            if states is not None:
                readings.append((int(rows[place]), states))
                rows[place] = len(self.words) + len(readings) - 1
        return _InSentences(self, clues, readings), rows

    def clues(self) -> Clues:
        source = hub.from_hub(self.hub_name)  # It says so if PyTorch is not installed.
        from wordjury.encoders.masked import masked_network

        return Clues(self.plain, masked_network(source))


class _InSentences(Model):
    """Each row past the model's own is a word's row and the states of its sentence."""

    def __init__(
        self, model: ReadingModel, clues: Clues, readings: list[tuple[int, np.ndarray]]
    ) -> None:
        vars(self).update(vars(model))
        self._model, self._clues, self._readings = model, clues, readings
        of_readings = np.array([row for row, _ in readings], dtype=int)
        self._word_rows = np.append(np.arange(len(model.words)), of_readings)

    def answerable(self, rows: np.ndarray) -> np.ndarray:
        return self._model.answerable(self._word_rows[rows])

    def similarities(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self._model.similarities(self._word_rows[first], self._word_rows[second])

    def scores(self, rows: np.ndarray) -> np.ndarray:
        scores = self._model.scores(self._word_rows[rows])
        for place in np.flatnonzero(rows >= len(self.words)):
            row, states = self._readings[rows[place] - len(self.words)]
            clues = self._clues.of(row, states, scores[place])
            scores[place] = sum(one * clues[name] for name, one in self._model.weights.items())
        return scores


def masked_source(context: Any, progress: Progress) -> hub.Source:
    """The language model that `--context` names, once it has shown that it can fill a gap."""
    progress("Getting the language model", None)
    source = context.source if isinstance(context, Encoder) else hub.locate(context)
    if not source.on_hub:
        cause = "--context takes a name on Hugging Face, since a saved model never names a folder"
        raise InputError(cause, file=source.name)
    from wordjury.encoders.masked import masked_network

    masked_network(source)
    return source


def reading(plain: FusedModel, source: hub.Source) -> ReadingModel:
    shipped = ContextWeights.shipped()
    recipe = {
        "encoder": source.name,
        "revision": source.revision,
        "weights": hashlib.sha256(shipped.text.encode()).hexdigest(),
    }
    notes = [*plain.notes, *source.notes]
    if source.name.rpartition("/")[2] != shipped.fitted_with.rpartition("/")[2]:
        notes.append(f"The weights for sentences were fitted with {shipped.fitted_with}.")
    return ReadingModel(
        plain.words,
        plain=plain,
        hub_name=f"{source.name}@{source.revision}",
        weights=shipped.weights,
        language=plain.language,
        recipe=plain.recipe | {"context": recipe},
        fitted_on=dict.fromkeys([*plain.fitted_on, *shipped.fitted_on]),
        notes=notes,
    )
