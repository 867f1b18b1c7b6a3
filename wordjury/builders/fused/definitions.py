"""Evidence from the text of WordNet's definitions."""

import re

import numpy as np
from scipy import sparse

from wordjury.builders import rough, svd
from wordjury.builders.fused.lexicon import Lexicon
from wordjury.builders.fused.links import Graph
from wordjury.builders.fused.matrices import Sparse, dense_unit, diagonal, rarity, table, unit
from wordjury.language.tokeniser import Tokeniser
from wordjury.progress import Progress
from wordjury.sources.wordnet import WordNet

TOPICS = 200
_COORDINATED = re.compile(r"(?<![\w-])(?=([a-z-]+) (?:or|and) ([a-z-]+))")


def defining_words(wordnet: WordNet, lexicon: Lexicon) -> Sparse:
    """Synsets by words: 1 for each word in the definition, other than a stop word."""
    single = np.flatnonzero((lexicon.members.sum(axis=1) > 0) & ~lexicon.words.str.contains(" "))
    counts = rough.count_headwords(
        wordnet.synsets["definition"].tolist(),
        lexicon.words[single].tolist(),
        Tokeniser("en", base_forms=True),
        keep_stop_words=False,
    ).tocoo()
    return table(counts.row, single[counts.col], 1, lexicon.names.shape)


def glosses(defining: Sparse, lexicon: Lexicon, graph: Graph) -> Sparse:
    """Synsets by words: its own names and defining words, and those of its neighbours."""
    weighted = unit(defining @ rarity(defining + lexicon.names))
    return unit(graph.near @ unit(weighted + 0.8 * unit(lexicon.names.sqrt())), 0.03)


def coordinated(wordnet: WordNet, lexicon: Lexicon) -> Sparse:
    """Words by words: the word, and those that definitions join to it, as in "calm or quiet"."""
    pairs = _COORDINATED.findall("\n".join(wordnet.synsets["definition"].tolist()))
    left, right = (lexicon.rows(pair[side] for pair in pairs) for side in (0, 1))
    counts = table(left, right, 1, lexicon.forms.shape)
    counts = Sparse(lexicon.borrowed.T @ (counts + counts.T) @ lexicon.borrowed)
    return unit(lexicon.borrowed @ (counts.sqrt() @ rarity(counts) + lexicon.forms))


def topics(wordnet: WordNet, glossed: Sparse, graph: Graph, progress: Progress) -> np.ndarray:
    """A dense vector for each synset, which also compares words that share no feature."""
    features = sparse.hstack([glossed, 0.7 * graph.wide], format="csr")
    features = features[:, np.bincount(features.indices, minlength=features.shape[1]) > 2]
    uses = np.bincount(wordnet.senses["synset"], wordnet.senses["count"], features.shape[0])
    weighted = diagonal(np.sqrt(np.log(2 + uses))) @ features
    _, directions = svd.decompose(weighted, TOPICS, progress=progress)
    return dense_unit(features @ directions.astype(np.float32))
