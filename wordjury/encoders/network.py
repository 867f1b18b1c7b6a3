"""A transformer's states at chosen layers, pooled into a vector for each use of a word."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cached_property, partial
from threading import Lock
from typing import Any

import numpy as np
import torch
import transformers

from wordjury.encoders import SINGLE
from wordjury.encoders.hub import SAFELY, Source, blaming
from wordjury.encoders.products import use_fast_products
from wordjury.encoders.tokens import Tokenised, Tokeniser, batches
from wordjury.errors import InputError
from wordjury.spaces.context import Use

# Places among the uses, and their vectors, shape (layers, places, dimensions).
Batch = tuple[list[int], np.ndarray]

_POOLINGS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "mean": lambda states: states.mean(dim=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.amax(dim=1),
    "lasttoken": lambda states: states[:, -1],
}
_UNUSED_PARTS = ("pooler.", "decoder.")


class Reached(Exception):
    """A pass has come as far as it needs to."""


def quieten() -> None:
    """The library reports every unused head, and draws a bar for loading."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def load(source: Source, architecture: Any, precision: str = SINGLE) -> tuple[Any, Any]:
    """The model of one of the library's `Auto` classes, on the best device, and its tokeniser."""
    quieten()
    folder = source.network_folder
    with blaming(source.name, "it cannot be loaded"):
        model, report = architecture.from_pretrained(
            folder, dtype=precision, output_loading_info=True, **SAFELY
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    # The library would fill them with random numbers.
    if lacking := [key for key in report["missing_keys"] if not key.startswith(_UNUSED_PARTS)]:
        raise InputError(f"its weights lack {min(lacking)}", file=source.name)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError("it has no tokeniser's vocabulary", file=source.name)
    use_fast_products(model.to(best_device()))
    return model, tokenizer


def load_writer(source: Source) -> tuple[Any, Any]:
    """A model that writes text. On a GPU it keeps its own precision, so that it fits."""
    with blaming(source.name, "it cannot be loaded"):
        config = transformers.AutoConfig.from_pretrained(source.folder, trust_remote_code=False)
    architecture: Any = transformers.AutoModelForCausalLM
    if config.is_encoder_decoder:
        architecture = transformers.AutoModelForSeq2SeqLM
    return load(source, architecture, SINGLE if best_device().type == "cpu" else "auto")


class Network:
    """An encoder, a decoder, or the encoder of a model that has both."""

    def __init__(self, source: Source, precision: str) -> None:
        self.name, self.device = source.name, best_device()
        model, self.tokenizer = load(source, transformers.AutoModel, precision)
        self.model = model.get_encoder() if hasattr(model, "decoder") else model
        self.positions = getattr(model.config, "max_position_embeddings", None)
        self._running = Lock()  # Hooks on the layers would catch another thread's pass.
        with blaming(self.name, "it does not run on text"):
            self._trial = torch.tensor([self.tokenizer("a b c")["input_ids"]] * 2).to(self.device)
            self.last_layer = len(self._all_states(self._trial)) - 1

    def encode(
        self, uses: Sequence[Use], layers: Sequence[int], pooling: str | None
    ) -> Iterator[Batch]:
        """Without a `pooling`, the mean of a word's own tokens. A text is run only once."""
        with blaming(self.name, "its tokeniser failed"):
            tokenised = Tokeniser(self.tokenizer, self.positions, as_running_text=not pooling)(uses)
        places_of = defaultdict(list)
        for place, tokens in enumerate(tokenised):
            places_of[tokens.ids or (0,)].append(place)
        texts = list(places_of)
        for batch in batches([len(ids) for ids in texts]):
            places = [place for text in batch for place in places_of[texts[text]]]
            rows = [row for row, text in enumerate(batch) for _ in places_of[texts[text]]]
            ids = torch.tensor([texts[text] for text in batch], device=self.device)
            with blaming(self.name, "it does not run on these words"):
                states = self._states(ids, layers)
            own = _own_tokens([tokenised[place] for place in places], ids.shape[1]).to(self.device)
            vectors = [_pooled(layer[rows].float(), own, pooling) for layer in states]
            yield places, torch.stack(vectors).cpu().numpy()

    def _states(self, ids: torch.Tensor, layers: Sequence[int]) -> list[torch.Tensor]:
        if max(layers) < self.last_layer and self._blocks:
            return self._inputs_of([self._blocks[layer] for layer in layers], ids)
        states = self._all_states(ids)
        return [states[layer] for layer in layers]

    @torch.inference_mode()
    def _all_states(self, ids: torch.Tensor) -> Sequence[torch.Tensor]:
        with self._running:
            return self._run(ids, output_hidden_states=True).hidden_states

    def _run(self, ids: torch.Tensor, **options: Any) -> Any:
        return self.model(input_ids=ids, attention_mask=torch.ones_like(ids), **options)

    @torch.inference_mode()
    def _inputs_of(self, blocks: Sequence[torch.nn.Module], ids: torch.Tensor) -> list[Any]:
        """What enters each of these blocks. The pass stops there, and spares the layers above."""
        entering: dict[int, Any] = {}

        def keep(place: int, block: Any, arguments: tuple, keywords: dict) -> None:
            entering[place] = arguments[0] if arguments else keywords.get("hidden_states")
            if len(entering) == len(blocks):
                raise Reached

        with self._running, ExitStack() as hooks, suppress(Reached):
            for place, block in enumerate(blocks):
                hook = block.register_forward_pre_hook(partial(keep, place), with_kwargs=True)
                hooks.enter_context(hook)
            self._run(ids)
        return [entering.get(place) for place in range(len(blocks))]

    @cached_property
    def _blocks(self) -> list[torch.nn.Module]:
        """The layers, if a trial shows that what enters each is the library's hidden state.

        It is not where layers share a module, as in ALBERT, or lay their states out otherwise.
        """
        expected = self._all_states(self._trial)[:-1]
        for blocks in self.model.modules():
            if isinstance(blocks, torch.nn.ModuleList) and len(blocks) == self.last_layer:
                found = self._inputs_of(list(blocks), self._trial)
                if all(map(_same, found, expected)):
                    return list(blocks)
        return []


def _same(found: Any, expected: torch.Tensor) -> bool:
    if not isinstance(found, torch.Tensor) or found.shape != expected.shape:
        return False
    return torch.allclose(found, expected, atol=1e-5)


def _own_tokens(tokenised: list[Tokenised], length: int) -> torch.Tensor:
    """Each token's weight in the mean of a word's own."""
    weights = np.zeros((len(tokenised), length), np.float32)
    for row, tokens in zip(weights, tokenised, strict=True):
        if tokens.own:
            row[list(tokens.own)] = 1 / len(tokens.own)
    return torch.from_numpy(weights)


def _pooled(states: torch.Tensor, own: torch.Tensor, pooling: str | None) -> torch.Tensor:
    """Zero for a word with no tokens of its own."""
    if pooling is None:
        return torch.einsum("wt,wtd->wd", own, states)
    return torch.where(own.any(dim=1, keepdim=True), _POOLINGS[pooling](states), 0)
