"""A language model from Hugging Face, run on this machine. It replies as a server would."""

import json
import math
from functools import cached_property
from itertools import takewhile
from threading import Event
from typing import Any, NamedTuple

from wordjury.encoders import hub, loading
from wordjury.errors import InputError
from wordjury.raters.client import Failure
from wordjury.raters.completing import Sampling

# A decoder's reply is begun for it. Otherwise a small one talks, or goes on with the question.
_CUE = "Answer:"
_WRITERS = ("CausalLM", "LMHeadModel", "ConditionalGeneration")


def check_writes(source: hub.Source) -> None:
    with hub.blaming(source.name, "its config.json cannot be used"):
        names = json.loads((source.folder / "config.json").read_bytes()).get("architectures") or []
        if not any(name.endswith(_WRITERS) for name in names):
            cause = "this model writes no text; hf: without chat: scores its vectors"
            raise InputError(cause, file=source.name)


class _Read(NamedTuple):
    """A prompt's tokens, and the library's cache of the attention's keys and values for them."""

    prompt: list[int]
    states: Any


class LocalCompleter:
    """It takes the likeliest token each time."""

    def __init__(self, source: hub.Source, settings: Sampling) -> None:
        self.source, self.settings = source, settings
        self._last: _Read | None = None

    def complete(self, prompt: str, stop: Event) -> tuple[str, Sampling]:
        _, tokenizer = self._loaded
        made = self._generated(self._input(prompt))
        ids = made.sequences[0, -len(made.logits) :].tolist()
        choice = {
            "message": {"content": tokenizer.decode(ids, skip_special_tokens=True)},
            "finish_reason": "length" if len(ids) == self.settings["max_tokens"] else "stop",
        }
        if self.settings.get("logprobs"):
            steps = [self._step(ids, place, one[0]) for place, one in enumerate(made.logits)]
            choice["logprobs"] = {"content": steps}
        name = f"{self.source.name}@{self.source.revision}"
        return json.dumps({"model": name, "choices": [choice]}, ensure_ascii=False), self.settings

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        with loading():
            from wordjury.encoders.network import load_writer

            return load_writer(self.source)

    def _generated(self, given: Any) -> Any:
        network, _ = self._loaded
        prompt, longest = given["input_ids"][0].tolist(), self.settings["max_tokens"]
        if len(prompt) + longest > getattr(network.config, "max_position_embeddings", math.inf):
            raise Failure("the prompt and its reply are longer than the model can read")
        with hub.blaming(self.source.name, "it could not answer"):
            made = network.generate(
                **given.to(network.device),
                cache=self._states_shared_with(prompt),
                max_new_tokens=longest,
                do_sample=False,
                num_beams=1,
                repetition_penalty=1.0,
                output_logits=True,
                return_dict_in_generate=True,
            )
        if _can_be_reused(made.cache, network):
            self._last = _Read(prompt, made.cache)
        return made

    def _states_shared_with(self, prompt: list[int]) -> Any:
        """Those of the last prompt, as far as this one starts alike, or None.

        Prompts start with the same instructions, which are most of their length.
        """
        last, self._last = self._last, None
        if last is None:
            return None
        # The last token is always read, since it gives the reply's first.
        alike = (old == new for old, new in zip(last.prompt, prompt[:-1], strict=False))
        shared = sum(takewhile(bool, alike))
        last.states.crop(shared - last.states.get_seq_length())
        return last.states

    def _input(self, prompt: str) -> Any:
        network, tokenizer = self._loaded
        if network.config.is_encoder_decoder:
            return tokenizer(prompt, return_tensors="pt")
        if not tokenizer.chat_template:
            return tokenizer(f"{prompt}\n{_CUE}", return_tensors="pt")
        chat = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}],
            add_generation_prompt=True,
            enable_thinking=False,
            tokenize=False,
        )
        return tokenizer(chat + _CUE, add_special_tokens=False, return_tensors="pt")

    def _step(self, ids: list[int], place: int, logits: Any) -> dict[str, Any]:
        """A token's text depends on what comes before it, so each is decoded in its place."""
        _, tokenizer = self._loaded
        logprobs = logits.float().log_softmax(-1)
        before = len(tokenizer.decode(ids[:place], skip_special_tokens=True))

        def entry(token: int) -> dict[str, Any]:
            text = tokenizer.decode([*ids[:place], token], skip_special_tokens=True)[before:]
            return {"token": text, "logprob": float(logprobs[token])}

        likeliest = logprobs.topk(min(self.settings["top_logprobs"], len(logprobs))).indices
        return entry(ids[place]) | {"top_logprobs": [entry(one) for one in likeliest.tolist()]}


def _can_be_reused(states: Any, network: Any) -> bool:
    """Only plain attention can be cut back to any token.

    In half precision, the rounding would make a reply depend on the prompt before it.
    """
    import torch
    from transformers.cache_utils import DynamicCache, DynamicLayer

    plain = type(states) is DynamicCache and set(map(type, states.layers)) == {DynamicLayer}
    return plain and network.dtype == torch.float32
