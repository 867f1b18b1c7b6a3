"""A language model rates each word, and is correlated directly."""

import numpy as np

from wordjury.raters.questions import Answers
from wordjury.standards import Standard
from wordjury.standards.base import Options
from wordjury.standards.norms.scoring import measure_ratings
from wordjury.standards.rating_way import RatingWay, ratings_of
from wordjury.standards.result import Measured


class RateWords(RatingWay):
    task = "word-ratings"
    fields = ("word",)
    instructions = ""  # Norms can be of anything, so there is no usual question.
    usual_scale = (1, 7)
    prompt = """{instructions}

Word: {word}
Its sentence: {context}

Answer with one whole number from {low} (lowest) to {high} (highest), and nothing else."""

    def measure(self, standard: Standard, answers: Answers, options: Options) -> Measured:
        items = self.items(standard).assign(score=standard.table["score"])
        ratings = np.array(ratings_of(answers))
        return measure_ratings(items, ratings, np.zeros(len(items), dtype=bool))


WAYS = {"norms": (RateWords(),)}
