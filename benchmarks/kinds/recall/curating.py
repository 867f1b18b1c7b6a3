"""A researcher's work on a recall pool, one stimulus at a time."""

from collections import Counter
from typing import Any

import pandas as pd
from django.db import transaction

from benchmarks import results
from benchmarks.kinds.recall.models import CurationStep
from benchmarks.kinds.recall.workflow import steps
from survey.models import Study
from wordjury.codes import word_codes
from wordjury.errors import InputError
from wordjury.items import LONGEST_WORD
from wordjury.tasks.recall.curation import Curation, Step
from wordjury.tasks.recall.pool import curation_of, pool_recall, stimulus_names
from wordjury.tasks.recall.suggestions import suggest_merges
from wordjury.words import fold, normalise, split_responses, tidy
from wordjury_base import history

_DESCRIPTIONS = {
    "merge": "merged “{word}” into “{into}”",
    "separate": "counted “{word}” on its own again",
    "reject": "rejected “{word}”",
    "keep": "kept “{word}”",
    "dismiss": "declined the merge of “{word}”",
}


def curation(study: Study) -> Curation:
    return curation_of(results.responses(study), steps(study))


def candidates(study: Study, stimulus: str) -> pd.DataFrame:
    """One stimulus's words as they stand, each with the merge suggested for it, if any."""
    so_far = curation(study)
    words = _words(study, stimulus, so_far)
    suggested = suggest_merges(words, language=study.language, curation=so_far).set_index("word")
    shown = words[["candidate", "count", "status", "variants"]]
    return shown.join(suggested[["into", "reason"]].astype("str"), on="candidate").fillna("")


def _words(study: Study, stimulus: str, so_far: Curation) -> pd.DataFrame:
    rows = results.responses(study)
    codes, keys = word_codes(stimulus_names(rows), normalise)
    rows = rows[(keys == normalise(stimulus))[codes]]
    if rows.empty:
        raise InputError(f"nobody has answered “{stimulus}”")
    words = pool_recall(rows, language=study.language, curation=so_far).candidates
    return words.assign(variants=words["variants"].astype(object).map(split_responses))


def open_suggestions(study: Study) -> dict[str, int]:
    """Every stimulus in order, with how many of its suggestions nobody has dealt with."""

    def before_curation() -> tuple[list[str], list[tuple[str, str]]]:
        pool = pool_recall(results.responses(study), language=study.language)
        found = suggest_merges(pool.candidates, language=study.language)
        keys = zip(map(normalise, found["stimulus"]), map(fold, found["word"]), strict=True)
        return sorted(pool.stimuli["stimulus"], key=fold), list(keys)

    stimuli, suggested = results.remembered(study, "suggestions", before_curation)
    so_far = curation(study)
    settled = {*so_far.merges, *so_far.dismissed}
    settled |= {key for key, kept in so_far.kept.items() if not kept}
    left = Counter(key[0] for key in suggested if key not in settled)
    return {stimulus: left[normalise(stimulus)] for stimulus in stimuli}


def decide(study: Study, user: Any, step: Step) -> CurationStep:
    """Take one step: see `Step` for the actions."""
    step = Step(step.action, tidy(step.stimulus), tidy(step.word), tidy(step.into))
    Curation().take(step)
    if step.action == "minimum":
        return _save(study, user, [step], f"Set the minimum count to {int(step.into)}")
    words = _words(study, step.stimulus, curation(study))
    known = (
        words["variants"].explode().dropna() if step.action == "separate" else words["candidate"]
    )
    if fold(step.word) not in map(fold, known):
        raise InputError(f"“{step.word}” is no longer a candidate for “{step.stimulus}”")
    if step.action == "merge":
        _check_merge(step)
    what = _DESCRIPTIONS[step.action].format(**step._asdict())
    return _save(study, user, [step], f"{step.stimulus}: {what}")


def accept_suggestions(study: Study, user: Any, stimulus: str) -> CurationStep:
    """All those for one stimulus, as one step."""
    words = candidates(study, stimulus).query("into != ''")
    merges = [Step("merge", stimulus, row.candidate, row.into) for row in words.itertuples()]
    if not merges:
        raise InputError(f"no merge is suggested for “{stimulus}”")
    listed = ", ".join(f"“{merge.word}” into “{merge.into}”" for merge in merges)
    return _save(study, user, merges, f"{stimulus}: merged {listed}")


@transaction.atomic
def set_undone(step: CurationStep, user: Any, undone: bool = True) -> None:
    """Any step can be undone, not only the last, and then done again."""
    if CurationStep.objects.filter(pk=step.pk, undone=not undone).update(undone=undone):
        history.record(user, step.study, f"{'Undid' if undone else 'Redid'}: {step}.")


def _check_merge(step: Step) -> None:
    if not fold(step.into) or step.into == step.word:
        raise InputError(f"name another word to merge “{step.word}” into")
    if len(step.into) > LONGEST_WORD or "\0" in step.into:
        raise InputError(f"a candidate must be text of at most {LONGEST_WORD} characters")


@transaction.atomic
def _save(study: Study, user: Any, taken: list[Step], description: str) -> CurationStep:
    history.record(user, study, f"{description}.")
    return CurationStep.objects.create(
        study=study, user=user, decisions=taken, description=description
    )
