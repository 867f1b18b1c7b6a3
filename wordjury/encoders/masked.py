"""What a masked language model expects in a word's place."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers

from wordjury.encoders.cache import VectorCache
from wordjury.encoders.hub import Source, blaming
from wordjury.encoders.network import Reached, best_device, load
from wordjury.encoders.tokens import Tokenised, Tokeniser, batches
from wordjury.errors import InputError
from wordjury.progress import Progress
from wordjury.spaces.context import Use

# The stretch that is read around a word. The time grows with it.
_POSITIONS = 52


class Question(NamedTuple):
    """The tokens to read, the place to predict, and where a second copy of the text starts."""

    ids: tuple[int, ...]
    place: int
    second: int


class MaskedNetwork:
    """A state is what enters the last layer, which turns it into a logit for each token."""

    def __init__(self, source: Source) -> None:
        self.source, self.device = source, best_device()
        try:
            self.model, self.tokenizer = load(source, transformers.AutoModelForMaskedLM)
            if self.tokenizer.mask_token_id is None:
                raise InputError("it has no mask token")
        except InputError as error:
            cause = f"--context needs a masked language model, such as BERT, and {error.cause}"
            raise InputError(cause, file=source.name) from error
        positions = min(_POSITIONS, getattr(self.model.config, "max_position_embeddings", 512) // 2)
        self._tokeniser = Tokeniser(self.tokenizer, positions, as_running_text=True)
        self._running = Lock()  # The hook would catch another thread's pass.
        with blaming(source.name, "it does not predict words"):
            self._last = self.model.get_output_embeddings()
            self.size = len(self._last.weight)
            self._run(self._questions(self._tokeniser([Use.alone("a")])[0])[:1])

    @cached_property
    def words(self) -> dict[int, str]:
        """The tokens that are whole words in running text, by their numbers."""
        numbers = range(min(len(self.tokenizer), self.size))
        texts = [text.strip() for text in self.tokenizer.batch_decode([[one] for one in numbers])]
        spaced = [self._tokeniser.lead + text for text in texts]
        spelt = self.tokenizer(spaced, add_special_tokens=False)["input_ids"]
        return {number: texts[number] for number in numbers if spelt[number] == [number]}

    def states(self, uses: Sequence[Use], progress: Progress) -> list[np.ndarray | None]:
        """Three for each use: with the word masked, masked after a whole copy, and in plain sight.

        None where the tokeniser cannot spell the word.
        """
        with blaming(self.source.name, "its tokeniser failed"):
            asked = [self._questions(one) if one.own else [] for one in self._tokeniser(uses)]
        by_key = {_key(question): question for questions in asked for question in questions}
        cache = VectorCache({"revision": self.source.revision, "about": "masked states"})
        lacking, done = cache.lacking(by_key), 0
        for batch in batches([len(by_key[key].ids) for key in lacking]):
            keys = [lacking[place] for place in batch]
            with blaming(self.source.name, "it does not run on these sentences"):
                cache.put(keys, self._run([by_key[key] for key in keys]))
            done += len(batch)
            progress("Reading the sentences", done / len(lacking))
        found = cache.get(by_key)
        return [np.stack([found[_key(one)] for one in own]) if own else None for own in asked]

    @torch.inference_mode()
    def logits(self, states: np.ndarray) -> np.ndarray:
        # `forward` goes round the hook of a pass in another thread.
        return self._last.forward(torch.tensor(states, device=self.device)).cpu().numpy()

    def _questions(self, tokens: Tokenised) -> list[Question]:
        """One mask stands for all the word's tokens."""
        ids, first = tokens.ids, tokens.own[0]
        after = [token for place, token in enumerate(ids[first:], first) if place not in tokens.own]
        masked = (*ids[:first], self.tokenizer.mask_token_id, *after)
        start = len(self._tokeniser.before)
        return [
            Question(masked, first, len(masked)),
            Question(ids + masked[start:], len(ids) + first - start, len(ids)),
            Question(ids, first, len(ids)),
        ]

    @torch.inference_mode()
    def _run(self, questions: list[Question]) -> np.ndarray:
        """The pass stops before the last layer, which would predict every place in the text."""
        ids, places, seconds = (torch.tensor(column) for column in zip(*questions, strict=True))
        inputs = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = (torch.arange(ids.shape[1]) >= seconds[:, None]).long()
        entering = []

        def keep(layer: Any, arguments: tuple) -> None:
            entering.append(arguments[0])
            raise Reached

        with self._running, self._last.register_forward_pre_hook(keep), suppress(Reached):
            self.model(**{name: tensor.to(self.device) for name, tensor in inputs.items()})
        states = entering[0].cpu()[torch.arange(len(ids)), places].numpy()
        if not np.isfinite(states).all():
            raise InputError("it gives values that are not finite", file=self.source.name)
        return states


def _key(question: Question) -> str:
    return str(tuple(question))


@lru_cache(maxsize=1)
def masked_network(source: Source) -> MaskedNetwork:
    return MaskedNetwork(source)
