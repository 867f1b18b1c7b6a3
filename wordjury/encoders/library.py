"""A Sentence Transformers model, run by that library: its pooling, prompt and further layers."""

from collections.abc import Iterator, Sequence
from typing import Any

from sentence_transformers import SentenceTransformer

from wordjury.encoders.hub import SAFELY, Source, blaming
from wordjury.encoders.network import Batch, quieten
from wordjury.encoders.products import use_fast_products
from wordjury.encoders.tokens import batches


class SentenceEncoder:
    def __init__(self, source: Source, precision: str) -> None:
        quieten()
        self.name = source.name
        with blaming(self.name, "it cannot be loaded"):
            self.model = SentenceTransformer(
                str(source.folder),
                trust_remote_code=False,
                model_kwargs=SAFELY | {"dtype": precision},
            )
        use_fast_products(self.model)
        self.tokenizer: Any = getattr(self.model, "tokenizer", None)
        self.is_static = source.network_folder is None

    def encode(self, texts: Sequence[str]) -> Iterator[Batch]:
        """The library sorts by letters and pads, so it is handed batches of one length."""
        lengths, unreadable = self._measured(texts)
        for places in batches(lengths):
            with blaming(self.name, "it does not run on these words"):
                vectors = self.model.encode(
                    [texts[place] for place in places],
                    batch_size=len(places),
                    show_progress_bar=False,
                )
            vectors[[place in unreadable for place in places]] = 0
            yield places, vectors[None]

    def _measured(self, texts: Sequence[str]) -> tuple[list[int], set[int]]:
        """Each text's tokens, and the places of texts that the tokeniser cannot spell."""
        if self.is_static:
            return [1] * len(texts), self._unknown_to_table(texts)
        tokens = self.tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]
        unknown, special = self.tokenizer.unk_token_id, self.tokenizer.num_special_tokens_to_add()
        unreadable = {place for place, ids in enumerate(tokens) if not ids or unknown in ids}
        return [len(ids) + special for ids in tokens], unreadable

    def _unknown_to_table(self, texts: Sequence[str]) -> set[int]:
        if not hasattr(self.tokenizer, "encode_batch"):  # It splits at spaces, into whole words.
            return set()
        unknown = getattr(self.tokenizer.model, "unk_token", None)
        encoded = self.tokenizer.encode_batch(list(texts), add_special_tokens=False)
        return {place for place, one in enumerate(encoded) if unknown in one.tokens}
