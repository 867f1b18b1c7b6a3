"""A standard's gold words as a model can retrieve them."""

from collections.abc import Callable, Iterable
from typing import TypeGuard

import pandas as pd

from wordjury.codes import first_rows, item_codes, joint_codes
from wordjury.items import STIMULUS
from wordjury.spaces.vocabulary import word_keys

BaseForms = Callable[[Iterable[str]], list[str]]


def gold_words(pairs: pd.DataFrame, base_forms: BaseForms | None = None) -> pd.DataFrame:
    """Each stimulus's distinct synonyms, other than itself, with `item` numbering the stimuli.

    Letter case and context tell stimuli apart. A model retrieves one spelling of each word, so
    they do not tell synonyms apart. `own` is the candidate that would be the stimulus itself.
    """
    gold = pairs.fillna("").assign(own=pairs["stimulus"])
    if base_forms:
        gold = gold.assign(own=base_forms(gold["own"]), synonym=base_forms(gold["synonym"]))
    gold = gold.assign(
        stimulus_key=word_keys(gold["own"].tolist()), key=word_keys(gold["synonym"].tolist())
    )
    gold = gold[gold["key"] != gold["stimulus_key"]]
    gold = gold.assign(item=item_codes(gold, STIMULUS))
    pair = joint_codes(gold["item"], pd.factorize(gold["key"])[0])
    if "strength" in gold:
        gold["strength"] = gold.groupby(pair)["strength"].transform("sum")
    return gold.iloc[first_rows(pair)].sort_values("item", kind="stable", ignore_index=True)


def decided(verdicts: pd.DataFrame) -> pd.DataFrame:
    """The candidates that people accepted or rejected."""
    return verdicts[verdicts["verdict"] != "undecided"].reset_index(drop=True)


def has_rejections(verdicts: pd.DataFrame | None) -> TypeGuard[pd.DataFrame]:
    return verdicts is not None and bool((verdicts["verdict"] == "rejected").any())


def stimuli_of(gold: pd.DataFrame) -> pd.DataFrame:
    """Each `item`'s word and any context."""
    return gold[STIMULUS.columns(gold)][~gold["item"].duplicated()].reset_index(drop=True)
