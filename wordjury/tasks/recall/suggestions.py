"""Merges that a researcher may want. None is ever applied unasked."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from heapq import nlargest
from itertools import compress, groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordjury.language import japanese, lemmas, word_lists
from wordjury.tasks.recall.curation import Curation
from wordjury.tasks.recall.pool import REJECTED, WAITING, stimulus_names
from wordjury.words import base_language, fold, normalise

_KANA = re.compile("[ぁ-ゖァ-ー]+")
_IDEOGRAPHS = re.compile("[㐀-鿿]")
_SPACING = re.compile(r"[\s\-‐.'’・!?]")
_NOT_DIGITS = re.compile(r"\D+")
_BLOCK = 256  # targets


class _Word(NamedTuple):
    folded: str
    shown: str
    people: int
    known: bool
    unfinished: bool


Found = Iterator[tuple[_Word, _Word, str]]
Pairs = Iterator[tuple[_Word, _Word]]


def suggest_merges(
    candidates: pd.DataFrame, *, language: str | None = None, curation: Curation | None = None
) -> pd.DataFrame:
    """`stimulus, word, into, reason` for the `candidates` of a RecallPool, at most one a word."""
    dismissed = (curation or Curation()).dismissed
    rows = []
    for stimulus, words in sorted(_words_by_stimulus(candidates, language).items()):
        found: dict[_Word, tuple[_Word, str]] = {}
        for word, into, reason in _suggestions(words, language):
            if word not in found and not _leads_to(found, into, word):
                found[word] = into, reason
        rows += [
            (stimulus, word.shown, into.shown, reason)
            for word, (into, reason) in found.items()
            if (normalise(stimulus), word.folded) not in dismissed
        ]
    return pd.DataFrame(rows, columns=["stimulus", "word", "into", "reason"])


def _words_by_stimulus(candidates: pd.DataFrame, language: str | None) -> dict[str, list[_Word]]:
    kept = candidates[candidates["status"] != REJECTED]
    columns = [stimulus_names(kept), kept["candidate"], kept["count"], kept["status"]]
    words = defaultdict(list)
    for stimulus, shown, people, status in zip(*(one.tolist() for one in columns), strict=True):
        folded = fold(shown)
        known = lemmas.is_known(folded, language)
        words[stimulus].append(_Word(folded, shown, people, known, status == WAITING))
    return words


def _leads_to(found: dict[_Word, tuple[_Word, str]], start: _Word, end: _Word) -> bool:
    while start != end and start in found:
        start = found[start][0]
    return start == end


def _suggestions(words: list[_Word], language: str | None) -> Found:
    words = sorted(words, key=lambda word: (not word.known, -word.people, word.folded))
    in_japanese = base_language(language) == "ja"
    yield from _alike(words, lambda word: _SPACING.sub("", word), "spacing")
    reason = "spelling" if in_japanese else "inflection"
    yield from _alike(words, lambda word: lemmas.base_form(word, language), reason)
    if in_japanese:
        yield from _kana(words)
    yield from _cut_off(words)
    yield from _slips(words, language)


def _grouped(words: Iterable[_Word], key: Callable[[str], str]) -> dict[str, list[_Word]]:
    groups = defaultdict(list)
    for word in words:
        groups[key(word.folded)].append(word)
    return groups


def _alike(words: list[_Word], key: Callable[[str], str], reason: str) -> Found:
    for base, group in _grouped(words, key).items():
        if len(group) > 1:
            # The base form, unless hardly anybody uses it, as with “plier”.
            best = max(group, key=lambda w: (w.known, w.people * (5 if w.folded == base else 1)))
            yield from ((word, best, reason) for word in group if word != best)


def _kana(words: list[_Word]) -> Found:
    """A word in kana may be another spelt out. Two words in kanji that sound alike are two."""
    people = attrgetter("people")
    in_kanji = _grouped((w for w in words if not _KANA.fullmatch(w.folded)), japanese.reading)
    in_kana = [word for word in words if _KANA.fullmatch(word.folded)]
    # Two of each, since the commonest may be the word itself.
    commonest = {
        sound: nlargest(2, group, key=people)
        for sound, group in _grouped(in_kana, japanese.reading).items()
    }
    for word in in_kana:
        sound = japanese.katakana(word.folded)
        others = [other for other in commonest.get(sound, []) if other != word]
        commoner = [other for other in others if other.people >= word.people]
        if targets := in_kanji.get(sound) or commoner:
            yield word, max(targets, key=people), "kana"


def _cut_off(words: list[_Word]) -> Found:
    """An unfinished word is taken for the first finished one that begins with it."""
    unfinished = [word for word in words if word.unfinished and len(word.folded) > 2]
    lengths = {len(word.folded) for word in unfinished}
    begun: dict[str, _Word] = {}
    for word in words:
        if not word.unfinished:
            for length in lengths:
                begun.setdefault(word.folded[:length], word)
    yield from ((w, begun[w.folded], "unfinished") for w in unfinished if w.folded in begun)


def _slips(words: list[_Word], language: str | None) -> Found:
    """An unknown word, a keystroke or two from a known or commoner one."""
    found: dict[_Word, _Word] = {}
    # Numbered words differ on purpose.
    for group in _grouped(words, lambda word: _NOT_DIGITS.sub("", word)).values():
        targets, commoner = _Targets(), [word for word in group if word.known]
        for _, run in groupby(group[len(commoner) :], attrgetter("people")):
            targets.add(commoner)
            commoner = list(run)
            found.update(targets.nearest(filter(_may_be_slip, commoner), language))
    yield from ((word, found[word], "typing error") for word in words if word in found)


def _may_be_slip(word: _Word) -> bool:
    return len(word.folded) >= 4 and not _IDEOGRAPHS.search(word.folded)


class _Targets:
    """The words that others may be slips for, kept so that few of them need comparing."""

    def __init__(self) -> None:
        self.words: list[_Word] = []
        self.by_shortening: dict[str, list[int]] = defaultdict(list)
        self.by_initial: dict[str, list[_Word]] = defaultdict(list)

    def add(self, words: list[_Word]) -> None:
        for word in words:
            for key in _shortenings(word.folded):
                self.by_shortening[key].append(len(self.words))
            self.by_initial[word.folded[0]].append(word)
            self.words.append(word)

    def nearest(self, words: Iterable[_Word], language: str | None) -> Pairs:
        """Each word with the first target that is one edit away, or else two, if it has one."""
        if not self.words:
            return
        long = []
        for word in words:
            if target := self._one_edit_away(word.folded):
                yield word, target
            elif len(word.folded) >= 7:
                long.append(word)
        # Two edits at the start make another word.
        for initial, some in _grouped(long, itemgetter(0)).items():
            for word, target in _two_edits_away(some, self.by_initial[initial]):
                if not _is_compound(word.folded, language):
                    yield word, target

    def _one_edit_away(self, word: str) -> _Word | None:
        shared = self.by_shortening.keys() & _shortenings(word)
        for place in sorted({place for key in shared for place in self.by_shortening[key]}):
            if OSA.distance(word, self.words[place].folded) == 1:
                return self.words[place]
        return None


def _shortenings(word: str) -> list[str]:
    """The word less each letter, and whole. Words one edit apart share one of these."""
    return [word[:cut] + word[cut + 1 :] for cut in range(len(word) + 1)]


def _two_edits_away(words: list[_Word], targets: list[_Word]) -> Pairs:
    """Targets are tried a block at a time, so that a word's search ends with its first."""
    for start in range(0, len(targets), _BLOCK):
        block = targets[start : start + _BLOCK]
        typed, meant = [word.folded for word in words], [target.folded for target in block]
        # Unlike a search for each word, this lets other threads run meanwhile.
        edits = process.cdist(typed, meant, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8)
        near = edits == 2
        matched = near.any(axis=1)
        firsts = (block[place] for place in near.argmax(axis=1)[matched])
        yield from zip(compress(words, matched), firsts, strict=True)
        words = list(compress(words, ~matched))


def _is_compound(word: str, language: str | None) -> bool:
    """“boltcutter” is no slip for “boxcutter”, though no word list has it."""
    halves = ((word[:cut], word[cut:]) for cut in range(4, len(word) - 2))
    return any(all(word_lists.is_common(half, language) for half in both) for both in halves)
