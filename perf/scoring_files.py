"""The made-up vectors and standards that `perf.scoring` and `perf.benchmark` share.

Each file is written once into a folder, under a name that tells its size.
"""

import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from wordjury import Standard, VectorModel, export_word2vec, read_standard, save_model
from wordjury.language.word_lists import frequent_words
from wordjury.sources.catalogue import usual_standards

SYNONYMS_EACH = 6
COMMON = 50_000  # The standards' words are among a model's first so many.


def english_standards(data: Path, folder: Path) -> list[Standard]:
    """From the copies in `data`, which become the cache of this process and its children."""
    cache = folder / "cache"
    cache.mkdir(parents=True, exist_ok=True)
    os.environ["WORDJURY_CACHE"] = str(cache)
    for listed in usual_standards("en"):
        copy = next(data.rglob(listed.file), None)
        if copy is None:
            sys.exit(f"There is no {listed.file} under {data}: give --data")
        shutil.copyfile(copy, cache / listed.file)
    return [read_standard(listed.name) for listed in usual_standards("en")]


@dataclass
class Files:
    """Random vectors of real words, with synonyms and the `english` analogies planted in them."""

    folder: Path
    count: int
    dimensions: int
    stimuli: int
    english: list[Standard]

    def vectors(self, ending: str) -> Path:
        write = save_model if ending == ".wjm" else export_word2vec
        return self._kept(f"vectors{ending}", lambda path: write(self.model, path))

    def rival(self) -> Path:
        """The same model with noise added, to test it against."""

        def write(path: Path) -> None:
            noise = np.random.default_rng(3).standard_normal(self.model.matrix.shape, np.float32)
            save_model(VectorModel(self.words, self.model.matrix + 0.03 * noise), path)

        return self._kept("rival.wjm", write)

    def synonyms(self) -> Path:
        words = self.words
        pairs = [(words[row[0]], words[other]) for row in self._planted for other in row[1:]]
        return self._table("synonyms", pd.DataFrame(pairs, columns=["stimulus", "synonym"]))

    def pairs(self, count: int) -> Path:
        """Without a header, as gensim reads them."""

        def write(path: Path) -> None:
            generator = np.random.default_rng(1)
            first, second = self._drawn(2, count)
            scores = 5 + 20 * self.model.score_pairs(first, second) + generator.normal(size=count)
            table = pd.DataFrame({"word1": first, "word2": second, "score": scores.round(2)})
            table.to_csv(path, sep="\t", header=False, index=False)

        return self._kept(f"pairs-{count}.tsv", write)

    def standard(self, kind: str, count: int) -> Path:
        """So many items of a kind, with words drawn at random: most of its gold ranks far down."""
        generator = np.random.default_rng(4)
        asked = generator.permutation(self.words[:COMMON])[:count]
        count = len(asked)
        if kind == "norms":
            table = {"word": asked, "score": generator.uniform(1, 7, count).round(2)}
        elif kind == "choice":
            names = ("answer", "distractor1", "distractor2", "distractor3")
            table = {"word": asked, **dict(zip(names, self._drawn(4, count), strict=True))}
        elif kind == "associations":
            strengths = generator.uniform(0.01, 0.08, 12 * count).round(3)
            [responses] = self._drawn(1, 12 * count)
            table = {"cue": asked.repeat(12), "response": responses, "strength": strengths}
        else:
            [candidates] = self._drawn(1, 40 * count)
            table = {
                "stimulus": asked.repeat(40),
                "context": [f"They spoke of **{word}** again." for word in asked.repeat(40)],
                "synonym": candidates,
                "verdict": np.tile(["accepted"] * 4 + ["rejected"] * 36, count),
            }
        return self._table(f"{kind}-{count}", pd.DataFrame(table))

    @cached_property
    def words(self) -> list[str]:
        real = frequent_words("en", self.count * 2)
        real = [word for word in real if word.isascii() and word.isalpha()]
        tables = [one.type.words(one.table) for one in self.english if one.kind != "synonyms"]
        asked = ["_".join(word.lower().split()) for words in tables for word in words]
        listed = dict.fromkeys([*real[: self.count // 4], *asked, *real])
        filling = [f"word{number}" for number in range(self.count - len(listed))]
        return [*listed, *filling][: self.count]

    @cached_property
    def model(self) -> VectorModel:
        """The synonyms' ranks run from the top to the middle."""
        generator = np.random.default_rng(0)
        matrix = generator.standard_normal((self.count, self.dimensions), dtype=np.float32)
        pull = generator.uniform(0, 0.4, (self.stimuli, SYNONYMS_EACH, 1))
        matrix[self._planted[:, 1:]] += pull * matrix[self._planted[:, :1]]
        matrix *= 0.1
        for standard in self.english:
            if standard.kind == "analogies":
                self._plant_analogies(standard.table, matrix)
        return VectorModel(self.words, matrix.round(5, out=matrix))

    def _plant_analogies(self, analogies: pd.DataFrame, matrix: np.ndarray) -> None:
        """An offset for each section, so that most analogies come out right."""
        generator = np.random.default_rng(2)
        rows = {word: row for row, word in enumerate(self.words)}
        for _, section in analogies.groupby("section"):
            offset = 0.1 * generator.standard_normal(self.dimensions)
            for a, b in section[["a", "b"]].map(str.lower).drop_duplicates().to_numpy():
                noise = generator.uniform(0.1, 0.4) * generator.standard_normal(self.dimensions)
                if a in rows and b in rows:
                    matrix[rows[b]] = (matrix[rows[a]] + offset + noise) / 3

    @cached_property
    def _planted(self) -> np.ndarray:
        """The rows of each stimulus and its synonyms."""
        shape = (self.stimuli, 1 + SYNONYMS_EACH)
        return np.random.default_rng(5).choice(min(self.count, COMMON), shape, replace=False)

    def _drawn(self, columns: int, count: int) -> np.ndarray:
        """Columns of common words, of which no row has one twice."""
        common = np.array(self.words[:COMMON], dtype=object)
        steps = np.random.default_rng(6).integers(1, len(common) // columns, (columns, count))
        start = np.random.default_rng(7).integers(len(common), size=count)
        return common[(start + steps.cumsum(axis=0)) % len(common)]

    def _table(self, name: str, table: pd.DataFrame) -> Path:
        return self._kept(f"{name}.csv", lambda path: table.to_csv(path, index=False))

    def _kept(self, name: str, write: Callable[[Path], object]) -> Path:
        path = self.folder / f"{self.count}x{self.dimensions}-{self.stimuli}" / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f"partial-{name}")
            write(partial)
            partial.replace(path)
        return path
