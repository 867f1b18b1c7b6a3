"""A language model rates each pair."""

from wordjury.raters.given import GivenScores
from wordjury.raters.questions import Answers
from wordjury.spaces.lookup import Lookup
from wordjury.standards import Standard
from wordjury.standards.base import Options
from wordjury.standards.rating_way import RatingWay, ratings_of
from wordjury.standards.result import Measured


class Rate(RatingWay):
    task = "ratings"
    fields = ("word1", "word2")
    instructions = "Your task is to judge the similarity of meaning of the two words."
    usual_scale = (0, 4)
    prompt = """{instructions}

Sentence: {context}
First word: {word1}
Its sentence: {context1}
Second word: {word2}
Its sentence: {context2}

Answer with one whole number from {low} (lowest) to {high} (highest), and nothing else."""

    def measure(self, standard: Standard, answers: Answers, options: Options) -> Measured:
        return standard.type.measure(standard, Lookup(GivenScores(ratings_of(answers))), options)


WAYS = {"similarity": (Rate(),)}
