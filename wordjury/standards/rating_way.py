"""What the types with a score for each item share in putting it to a language model."""

import math
from collections.abc import Mapping

from wordjury.raters.answers import Rating
from wordjury.raters.questions import Answers, Scale, Way
from wordjury.standards import Standard
from wordjury.standards.base import Asked


class RatingWay(Way):
    name = "rate"
    instructions: str
    usual_scale: Scale

    def __init__(self) -> None:
        self.asked = Asked(self.instructions, self.usual_scale)

    def form(self, item: Mapping[str, str], standard: Standard, scale: Scale | None) -> Rating:
        low, high = scale or self.usual_scale
        return Rating(low, high)


def ratings_of(answers: Answers) -> list[float]:
    return [answer.number if answer else math.nan for answer in answers]
