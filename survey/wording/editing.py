"""A researcher's changes to a study's wording, from the form, a table and the API alike."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from survey.design import editing, studies
from survey.models import Study
from survey.models.wording import Wording, own_texts, wording_language
from survey.participation.terms import lock
from survey.wording import mixing
from survey.wording.sentences import lines_of
from survey.wording.voice import Sentence, blank_problem
from wordjury.errors import InputError
from wordjury.tasks.prose import counted
from wordjury_base import history

LONGEST = 1000
# The study's own longer texts, by their names among its sentences.
TEXTS = {f"[{name}]": name for name in ("title", "consent", "instructions", "debriefing")}


def tidied(text: str) -> str:
    """A sentence is one line."""
    return " ".join(filter(None, (line.strip() for line in text.splitlines())))


def problem_with(sentence: Sentence, text: str) -> str:
    if len(text) > LONGEST:
        return f"a sentence can have {LONGEST:,} characters; put longer text in the instructions"
    if "\0" in text:
        return "it holds a null character"
    english = sentence.plural or sentence.english
    return text and blank_problem(english, text, plural=bool(sentence.plural))


@transaction.atomic
def change_wording(study: Study, texts: Mapping[str, str], user: Any) -> None:
    """Save all these texts, by their keys, or none. An empty one goes back to the standard."""
    lock(study.pk)
    settings = {
        TEXTS[key]: text.replace("\r\n", "\n") for key, text in texts.items() if key in TEXTS
    }
    study = editing.change_study(study, settings, user)
    stored = own_texts(study)
    given = {key: tidied(text) for key, text in texts.items() if key not in TEXTS}
    changed = {key: text for key, text in given.items() if text != stored.get(key, "")}
    if not changed:
        return
    if studies.has_started(study):
        raise InputError("people have joined, so the wording cannot change; make a copy instead")
    _check(study, {key: text for key, text in changed.items() if text})
    _require_all_reworded(study, stored.keys() - given.keys())
    guarded = mixing.is_open_in_one_language(study)
    kept = {key: text for key, text in (stored | changed).items() if text}
    Wording(study=study, texts=kept, language=wording_language(study)).save()
    if guarded:
        mixing.require_one_language(study)
    history.record(user, study, f"Changed the wording of {counted(len(changed), 'sentence')}.")


def _check(study: Study, texts: Mapping[str, str]) -> None:
    sentences = {line.key: line.sentence for line in lines_of(study)}
    for key, text in texts.items():
        if key not in sentences:
            raise InputError(f"this study’s pages have no sentence “{key[:200]}”")
        if problem := problem_with(sentences[key], text):
            raise InputError(f"“{key}”: {problem}")


def _require_all_reworded(study: Study, untouched: set[str]) -> None:
    """Own sentences share one language, so rewording one must not pass the rest off as the new."""
    earlier = mixing.earlier_language(study)
    if not earlier:
        return
    if left := [line.own for line in lines_of(study) if line.key in untouched]:
        raise InputError(
            f"reword or empty at once all the sentences that were written for pages in "
            f"“{earlier}”; this leaves {len(left)}, such as “{left[0]}”"
        )
