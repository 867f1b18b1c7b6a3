"""Answers in the form that a task's rules of quality read."""

from typing import TYPE_CHECKING

from django.db.models import F, Q
from django.db.models.fields.json import KT

from survey.columns import read_columns
from survey.kinds.base import Kind
from survey.models import Standing

if TYPE_CHECKING:
    from wordjury.tasks.quality import Judgments, Rules


def read_judgments(kind: Kind, rules: "Rules", which: Q) -> "Judgments":
    """The latest revision of each answer that meets the condition."""
    import numpy as np

    columns = rules.columns
    through_trial = {
        "person": F("trial__participant"),
        "item": F("trial__item"),
        "arrangement": F("trial__arrangement"),
        "counted": Q(trial__standing=Standing.COUNTED),
        **{name: KT(f"content__{name}") for name in rules.content},
    }
    answers = (
        kind.answer_model._default_manager.filter(which, revision=F("trial__revision"))
        .alias(content=F("trial__item__content"))
        .annotate(**{name: through_trial[name] for name, _ in columns if name in through_trial})
        .values_list(*(name for name, _ in columns))
    )
    found = read_columns(*answers.query.sql_with_params(), dict(columns))
    judgments = np.empty(len(found["item"]), columns)
    for name, column in found.items():
        judgments[name] = column
    return judgments
