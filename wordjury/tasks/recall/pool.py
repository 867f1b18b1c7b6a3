"""Free recall becomes a pool of candidates for each stimulus."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wordjury.codes import (
    Codes,
    commonest_spelling,
    first_rows,
    item_codes,
    joint_codes,
    respelt,
    word_codes,
)
from wordjury.errors import InputError
from wordjury.items import LONGEST_WORD, STIMULUS
from wordjury.language.lemmas import is_known
from wordjury.tasks import judgments
from wordjury.tasks.recall.curation import Curation, Key, Step, stimulus_name
from wordjury.tasks.recall.task import TASK
from wordjury.words import fold, normalise, split_responses

POOLED, RARE, WAITING, REJECTED, LONG = "pooled", "rare", "waiting", "rejected", "long"
FIGURE_COLUMNS = ["count", "recall_share", "mean_position", "mean_time_ms"]
_COLUMNS = ["stimulus", "candidate", *FIGURE_COLUMNS]


@dataclass(frozen=True)
class RecallPool:
    """`candidates` has every word with its `status`, and the `variants` merged into it."""

    candidates: pd.DataFrame
    stimuli: pd.DataFrame  # Each one's name as `stimulus`, and how many `people` met it.
    # One row for each person and pooled or rare candidate; all three columns are codes.
    mentions: pd.DataFrame
    trials: pd.DataFrame  # One row for each `stimulus` and `person` that met.
    statistics: dict[str, Any]
    notes: tuple[str, ...]

    @property
    def table(self) -> pd.DataFrame:
        """The candidates that go to the vote."""
        pooled = self.candidates[self.candidates["status"] == POOLED]
        return pooled.drop(columns=["status", "variants"]).reset_index(drop=True)


def stimulus_names(frame: pd.DataFrame) -> pd.Series:
    """The `stimulus_name` of each row."""
    if "context" not in frame:
        return frame["stimulus"]
    items = item_codes(frame, STIMULUS)
    first = frame.iloc[first_rows(items)]
    names = list(map(stimulus_name, first["stimulus"], first["context"].astype("str").fillna("")))
    return pd.Series(np.array(names, dtype=object)[items], frame.index, dtype="str")


def curation_of(frame: pd.DataFrame, steps: Iterable[Step]) -> Curation:
    """Where the steps lead for the stimuli of these responses."""
    names: dict[str, list[str]] = {}
    if "context" in frame:
        items = frame[["stimulus", "context"]].drop_duplicates()
        for word, name in zip(items["stimulus"], stimulus_names(items), strict=True):
            names.setdefault(normalise(word), []).append(name)
    in_context = {word: own for word, own in names.items() if word not in map(normalise, own)}
    return Curation.after(steps, in_context)


def pool_recall(
    frame: pd.DataFrame,
    *,
    language: str | None = None,
    curation: Curation | None = None,
    first_only: bool = False,
) -> RecallPool:
    """Pool `participant, stimulus, response`, one response a row.

    Empty answers, a person's repeats and the stimulus itself are left out. Text that was
    unfinished at the deadline waits for curation, unless somebody finished the same word for
    that stimulus or the language's word list knows it. With `first_only`, a person whose first
    response is left out adds nothing.
    """
    curation = curation or Curation()
    rows = judgments.counted(frame)
    if rows.empty:
        raise InputError("there are no responses that count")
    stimulus = judgments.judged_items(rows, STIMULUS, language)
    first = rows.iloc[first_rows(stimulus)]
    spellings = commonest_spelling(stimulus, rows["stimulus"])
    items = first[STIMULUS.columns(first)].assign(stimulus=spellings).reset_index(drop=True)
    said = _said(rows, stimulus)
    trials = said[["stimulus", "person"]].drop_duplicates()
    items = items.assign(name=stimulus_names(items), people=np.bincount(trials["stimulus"]))
    said = _split(said, rows["response"], language)
    if first_only:
        said = said.sort_values("position", kind="stable").drop_duplicates(["stimulus", "person"])
    said = _merged(said.dropna(subset="typed").reset_index(drop=True), items, curation)
    candidates, mentions = _candidates(said, items)
    keys = list(zip(candidates["stimulus_key"].tolist(), candidates["word"].tolist(), strict=True))
    corrected = pd.Series(map(curation.spellings.get, keys), dtype="str")
    candidates["candidate"] = corrected.fillna(candidates["candidate"])
    candidates["status"] = _statuses(candidates, keys, language, curation)
    taken = [*_COLUMNS, *STIMULUS.contexts, "status", "variants"]
    extras = items.filter(STIMULUS.contexts).join(
        judgments.item_columns(rows, TASK, stimulus, taken)
    )
    usable = candidates["status"].isin([POOLED, RARE]).to_numpy()
    shown = candidates[[*_COLUMNS, "status", "variants"]].round(4)
    shown = shown.join(extras.iloc[candidates["code"]].reset_index(drop=True))
    statistics = {
        "stimuli": len(items),
        "participants": int(trials["person"].nunique()),
        "responses": len(mentions),
        **_counts(candidates, curation.minimum),
        "simulated": judgments.is_simulated(rows),
    }
    notes = judgments.case_notes(first, STIMULUS)
    if waiting := statistics[WAITING]:
        notes.append(f"{waiting:,} unfinished responses that are no known word were left out")
    if long := statistics[LONG]:
        notes.append(f"{long:,} responses of over {LONGEST_WORD} characters were left out")
    order = [*STIMULUS.columns(shown), "count", "candidate"]
    return RecallPool(
        shown.sort_values(order, ascending=[name != "count" for name in order], ignore_index=True),
        pd.DataFrame({"stimulus": items["name"], "people": items["people"]}),
        mentions[usable[mentions["candidate"]]],
        trials,
        statistics,
        tuple(notes),
    )


def _said(rows: pd.DataFrame, stimulus: Codes) -> pd.DataFrame:
    """Who gave each response, and when."""
    return pd.DataFrame(
        {
            "stimulus": stimulus,
            "person": pd.factorize(rows["participant"])[0],
            "position": judgments.numbers(rows, "position"),
            # Imported responses have no time, which a study stores as 0.
            "time_ms": pd.Series(judgments.numbers(rows, "time_ms")).replace(0, np.nan),
            "finished": ~judgments.flag(rows, "unfinished"),
        }
    )


def _split(said: pd.DataFrame, responses: pd.Series, language: str | None) -> pd.DataFrame:
    """One row for each word in a response, with the word as `typed`, or NaN if it has none."""
    codes, texts = pd.factorize(responses.astype("str").fillna(""))
    parts = pd.Series([split_responses(text, language) for text in texts.tolist()], dtype=object)
    said = said.assign(typed=parts.to_numpy()[codes]).explode("typed")
    # Only the last word in the box can have been cut off.
    said["finished"] |= said.index.duplicated(keep="last")
    return said


def _merged(said: pd.DataFrame, stimuli: pd.DataFrame, curation: Curation) -> pd.DataFrame:
    """Add the `word` that each response counts as, and drop the stimulus itself."""
    names = [normalise(name) for name in stimuli["name"].tolist()]
    words, word_keys = word_codes(said["typed"])
    groups = joint_codes(said["stimulus"], words)
    first = first_rows(groups)
    stimulus_of = said["stimulus"].to_numpy()[first].tolist()
    keys = list(zip([names[one] for one in stimulus_of], word_keys[words[first]], strict=True))
    targets = [curation.target(key) for key in keys]
    folded = [fold(target) if target else key[1] for key, target in zip(keys, targets, strict=True)]
    into = pd.Series(pd.array(targets, dtype="str").take(groups))
    said = said.assign(
        stimulus_key=pd.array(names, dtype="str").take(said["stimulus"].to_numpy()),
        word=pd.array(folded, dtype="str").take(groups),
        spelling=into.fillna(said["typed"]),
        merged=into.notna(),
        finished=said["finished"] | into.notna(),
    )
    itself = respelt(stimuli["stimulus"], fold).array.take(said["stimulus"].to_numpy())
    return said[(said["word"] != itself) & (said["word"] != "")]


def _candidates(said: pd.DataFrame, stimuli: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    codes = joint_codes(said["stimulus"], pd.factorize(said["word"])[0])
    said = said.assign(candidate=codes)
    first = said.iloc[first_rows(codes)].reset_index(drop=True)
    mentions = said.sort_values("position", kind="stable").drop_duplicates(["candidate", "person"])
    of = mentions.groupby("candidate")
    variants: dict[int, dict[str, str]] = defaultdict(dict)
    merged = said.loc[said["merged"], ["candidate", "typed"]].drop_duplicates()
    for code, typed in merged.itertuples(index=False):
        variants[code].setdefault(fold(typed), typed)
    listed = pd.Series({code: ", ".join(v.values()) for code, v in variants.items()}, dtype="str")
    candidates = pd.DataFrame(
        {
            "code": first["stimulus"],
            "stimulus_key": first["stimulus_key"],
            "word": first["word"],
            "stimulus": stimuli["stimulus"].to_numpy()[first["stimulus"]],
            "candidate": commonest_spelling(mentions["candidate"].to_numpy(), mentions["spelling"]),
            "count": of.size(),
            "recall_share": of.size() / stimuli["people"].to_numpy()[first["stimulus"]],
            "mean_position": of["position"].mean(),
            "mean_time_ms": of["time_ms"].mean().round(),
            "finished": said.groupby("candidate")["finished"].any(),
            "variants": listed.reindex(first.index, fill_value=""),
        }
    )
    return candidates, mentions[["stimulus", "person", "candidate"]]


def _statuses(
    candidates: pd.DataFrame, keys: list[Key], language: str | None, curation: Curation
) -> list[str]:
    decisions = curation.decisions()

    def status(key: Key, shown: str, count: int, finished: bool) -> str:
        kept = decisions.get(key)
        if kept is False:
            return REJECTED
        if len(shown) > LONGEST_WORD:
            return LONG
        if kept:
            return POOLED
        if not (finished or is_known(key[1], language)):
            return WAITING
        return POOLED if count >= curation.minimum else RARE

    columns = (candidates[name].tolist() for name in ("candidate", "count", "finished"))
    return list(map(status, keys, *columns))


def _counts(candidates: pd.DataFrame, minimum: int) -> dict[str, int]:
    statuses = candidates["status"].value_counts()
    pooled = candidates[candidates["status"] == POOLED]
    variants = filter(None, candidates["variants"].tolist())
    return {
        "stimuli_pooled": int(pooled["code"].nunique()),
        "candidates": len(pooled),
        "rare_included": int((pooled["count"] < minimum).sum()),
        **{status: int(statuses.get(status, 0)) for status in (RARE, WAITING, REJECTED, LONG)},
        "merged": sum(len(split_responses(words)) for words in variants),
        "min_count": minimum,
    }
