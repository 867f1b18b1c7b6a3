"""Similarity: Spearman's and Pearson's correlation of a model's scores with people's ratings."""

import pandas as pd

from wordjury.items import PAIR
from wordjury.spaces.lookup import Lookup
from wordjury.standards.correlating import correlate
from wordjury.standards.result import Measured


def measure_similarity(pairs: pd.DataFrame, lookup: Lookup) -> Measured:
    """`pairs` has words, any contexts and `score`."""
    first, second = pairs["word1"].tolist(), pairs["word2"].tolist()
    if uses := lookup.uses(pairs, PAIR):
        similarities = lookup.similarities_in_context(uses[0], uses[1])
    else:
        similarities = lookup.similarities(first, second)
    stand_ins = lookup.stand_ins(first) | lookup.stand_ins(second)
    return correlate(pairs, similarities, stand_ins, column="similarity", noun="pair")
