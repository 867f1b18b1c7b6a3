"""A transformer as a model. It has no vocabulary, and encodes the words that it is asked about."""

import copy
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from wordjury.encoders import ALL_LAYERS, POOLINGS, PRECISIONS, SINGLE, hub
from wordjury.encoders.encoding import LAST, OWN_POOLING, Encoding, last_layer
from wordjury.errors import InputError
from wordjury.progress import Progress, silent
from wordjury.spaces.context import Use
from wordjury.spaces.lookup import Lookup
from wordjury.spaces.model import Model
from wordjury.spaces.vectors import FurtherRows, VectorModel
from wordjury.standards import Standard
from wordjury.standards.base import Options
from wordjury.standards.result import Measured

_PLAIN_STEPS = ("Transformer", "Pooling", "Normalize")


class Encoder(Model):
    """Saved, it is a name and a revision on the Hub, so no model file can point at a folder."""

    kind = "encoder"
    stored = ("hub_name", "layer", "pooling", "precision", "all_layers")
    takes_any_word = scores_pairs = ranks = True

    def __init__(
        self,
        words: Iterable[str] = (),
        *,
        hub_name: str | None,
        layer: int | None = None,
        pooling: str | None = None,
        precision: str = SINGLE,
        all_layers: bool = False,
        **about: Any,
    ) -> None:
        super().__init__((), **about)
        if pooling not in (None, *POOLINGS):
            raise InputError(f"the pooling must be one of {', '.join(POOLINGS)}")
        if precision not in PRECISIONS:
            raise InputError(f"the precision must be {' or '.join(PRECISIONS)}")
        if not (layer is None or (type(layer) is int and layer >= 0)):
            raise InputError(f"--layer must be a number from 0, not {layer!r}")
        self._hub_name, self.layer, self.pooling = hub_name, layer, pooling
        self.precision = precision
        self.all_layers = bool(all_layers) and layer is not None
        self.progress: Progress = silent

    @classmethod
    def of(
        cls,
        source: hub.Source,
        *,
        layer: int | None = None,
        pooling: str | None = None,
        precision: str = SINGLE,
        all_layers: bool = False,
    ) -> "Encoder":
        hub_name = f"{source.name}@{source.revision}" if source.on_hub else None
        name = with_layer(source.name.rpartition("/")[2], layer)
        model = cls(
            hub_name=hub_name,
            layer=layer,
            pooling=pooling,
            precision=precision,
            all_layers=all_layers,
            name=name if precision == SINGLE else f"{name}, {precision}",
            notes=source.notes,
        )
        model.source = source
        model._check_choices()
        model.recipe = {
            "method": "encoder",
            "encoder": source.name,
            "revision": source.revision,
            "layer": layer,
            "pooling": model._encoding().pooling or "the word's own tokens",
            "precision": precision,
        }
        return model

    @property
    def hub_name(self) -> str:
        if self._hub_name is None:
            cause = "a folder's encoder is no file: `wordjury build encoder` saves its vectors"
            raise InputError(cause, file=self.name)
        return self._hub_name

    @cached_property
    def source(self) -> hub.Source:
        return hub.from_hub(self.hub_name)

    @property
    def settings(self) -> dict[str, Any]:
        chosen = {"revision": self.source.revision, "layer": self.layer, "pooling": self.pooling}
        if self.precision != SINGLE:
            chosen["precision"] = self.precision
        return {name: value for name, value in chosen.items() if value is not None}

    @property
    def reads_context(self) -> bool:
        """A pooling of all the tokens would give the sentence's vector, and not the word's."""
        return self.pooling is None and self.source.network_folder is not None

    def at_layers(self, layer: int | str) -> list[Model]:
        every = layer == ALL_LAYERS
        numbers: Iterable[Any] = range(self._last_layer + 1) if every else [layer]
        models: list[Model] = [
            Encoder.of(
                self.source,
                layer=number,
                pooling=self.pooling,
                precision=self.precision,
                all_layers=every,
            )
            for number in numbers
        ]
        for model in models:
            model.language = self.language
        return models

    def reporting_to(self, progress: Progress) -> Self:
        model = copy.copy(self)
        model.source, model.progress = self.source, progress
        return model

    def check(self) -> None:
        self._check_choices()
        self.prepared_for(["a"])

    def prepared_for(self, words: Sequence[str]) -> VectorModel:
        return self._encoded(words, self._encoding())

    def in_context(self, uses: Sequence[Use], words: Sequence[str]) -> tuple[Model, np.ndarray]:
        """The words alone are their own tokens too, so that all vectors lie in one space."""
        encoding = self._encoding(own_tokens=True)
        further = encoding.vectors(uses, self.progress)
        if words:
            model = self._encoded(words, encoding)
        else:
            model = VectorModel([], further[:0], **self.about)
        return FurtherRows.after(model, further)

    def measured_on(self, standard: Standard, lookup: Lookup, options: Options) -> Measured:
        measured = super().measured_on(standard, lookup, options)
        items, shape = standard.type.scored_items(standard.table), standard.type.shape
        asked = replace(shape, words=tuple(name for name in shape.words if name in items))
        by_item = zip(*lookup.uses(items, asked), strict=True)
        alone = [uses[0].word for uses in by_item if not any(use.has_context for use in uses)]
        if not alone:
            return measured
        note = "items with no word marked in a context, which were read without one: "
        note += f"{len(alone):,} (such as {alone[0]!r})"
        return replace(measured, notes=(*measured.notes, note))

    def _encoded(self, words: Sequence[str], encoding: Encoding) -> VectorModel:
        distinct = [word for word in dict.fromkeys(words) if word]
        matrix = encoding.vectors([Use.alone(word) for word in distinct], self.progress)
        return VectorModel(distinct, matrix, **self.about)

    def _encoding(self, *, own_tokens: bool = False) -> Encoding:
        layer, pooling = LAST, self.pooling
        if self.layer is not None:
            layer = self.layer
        elif self.source.steps and not (pooling or own_tokens):
            pooling = OWN_POOLING
        return Encoding(self.source, layer, pooling, self.all_layers, self.precision)

    @property
    def _last_layer(self) -> int:
        return last_layer(self.source, self.precision)

    def _check_choices(self) -> None:
        if self.layer is not None:
            if self.layer > (last := self._last_layer):
                cause = f"it has layers 0 to {last}, and no layer {self.layer}"
                raise InputError(cause, file=self.source.name)
        elif self.pooling:
            for step in self.source.steps:
                if step.kind not in _PLAIN_STEPS:
                    cause = f"--pooling would skip its {step.kind} step: leave it out, or name "
                    raise InputError(f"{cause}a --layer too", file=self.source.name)


def open_model(
    name: str, *, layer: int | None = None, pooling: str | None = None, precision: str = SINGLE
) -> Encoder:
    """What `hf:NAME` stands for. `name` may be a folder."""
    return Encoder.of(hub.locate(name), layer=layer, pooling=pooling, precision=precision)


def with_layer(name: str, layer: int | None) -> str:
    return name if layer is None else f"{name}, layer {layer}"
