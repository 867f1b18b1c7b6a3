"""Which of a text's tokens are a word's own, and batches of texts that need no padding."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from wordjury.spaces.context import Span, Use

# Enough to fill a matrix product, and few enough for the states to stay in the processor's cache.
TOKENS_AT_A_TIME = 512
_MOST_TOKENS = 2048


class Tokenised(NamedTuple):
    """`own` are the places of the word's tokens: none if the tokeniser cannot spell it."""

    ids: tuple[int, ...]
    own: tuple[int, ...]


class Tokeniser:
    """With `as_running_text`, a text's first word gets the tokens and the place of any other.

    GPT-2 and RoBERTa spell a word differently after a space, and a decoder's first position has
    states unlike all others, so a space and the token for the start of a text go before it.
    """

    def __init__(self, tokenizer: Any, positions: int | None, *, as_running_text: bool) -> None:
        self.tokenizer = tokenizer
        self.lead = ""
        [bare, spaced] = self._encoded(["a", " a"])["input_ids"]
        whole = tokenizer("a")["input_ids"]
        start = next(place for place in range(len(whole)) if whole[place:][: len(bare)] == bare)
        self.before, self.after = whole[:start], whole[start + len(bare) :]
        if as_running_text and len(spaced) == len(bare):
            self.lead = " "
        if as_running_text and whole == bare and tokenizer.bos_token_id is not None:
            self.before = [tokenizer.bos_token_id]
        most = min(tokenizer.model_max_length, _MOST_TOKENS)
        if positions and 0 < positions < most:
            most = positions - 2  # RoBERTa keeps two positions for padding.
        self.room = most - len(self.before) - len(self.after)

    def __call__(self, uses: Sequence[Use]) -> list[Tokenised]:
        if not self.tokenizer.is_fast:
            return [self._framed(*self._in_parts(use)) for use in uses]
        encoded = self._encoded([self.lead + use.text for use in uses], return_offsets_mapping=True)
        found = []
        for use, ids, offsets in zip(
            uses, encoded["input_ids"], encoded["offset_mapping"], strict=True
        ):
            spans = [(start + len(self.lead), end + len(self.lead)) for start, end in use.spans]
            own = [place for place, offset in enumerate(offsets) if _overlaps(offset, spans)]
            found.append(self._framed(ids, own))
        return found

    def _encoded(self, texts: list[str], **options: Any) -> Any:
        """`[MASK]` in a researcher's text is text."""
        plain = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
        return self.tokenizer(texts, **plain, **options)

    def _in_parts(self, use: Use) -> tuple[list[int], list[int]]:
        """For a tokeniser that does not say where in the text its tokens stand."""
        cuts = [0, *(cut for span in use.spans for cut in span), len(use.text)]
        parts = [use.text[start:end] for start, end in pairwise(cuts)]
        ids: list[int] = []
        own: list[int] = []
        for place, tokens in enumerate(self._encoded(parts)["input_ids"]):
            if place % 2:
                own += range(len(ids), len(ids) + len(tokens))
            ids += tokens
        return ids, own

    def _framed(self, ids: list[int], own: list[int]) -> Tokenised:
        """With the special tokens. A text that is too long keeps the stretch around the word."""
        # Words that became "unknown" would be each other's perfect synonyms.
        if not own or any(ids[place] == self.tokenizer.unk_token_id for place in own):
            return Tokenised((*self.before, *ids[:1], *self.after), ())
        centred = min((own[0] + own[-1] + 1 - self.room) // 2, own[0], len(ids) - self.room)
        start = max(centred, 0)
        kept = [place - start + len(self.before) for place in own if place < start + self.room]
        return Tokenised((*self.before, *ids[start : start + self.room], *self.after), tuple(kept))


def _overlaps(offset: Span, spans: list[Span]) -> bool:
    return any(offset[0] < end and start < offset[1] for start, end in spans)


def batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """The places of texts, in batches of one length."""
    by_length = defaultdict(list)
    for place, length in enumerate(lengths):
        by_length[length].append(place)
    for length, places in sorted(by_length.items()):
        size = max(TOKENS_AT_A_TIME // max(length, 1), 1)
        yield from (places[start : start + size] for start in range(0, len(places), size))
