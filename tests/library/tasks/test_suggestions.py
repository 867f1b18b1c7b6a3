"""The searches for merges find what comparing every word with every other finds."""

import random
import re

import pytest
from rapidfuzz.distance import OSA

from wordjury.language import japanese
from wordjury.tasks.recall import suggestions


def crowded(seed, letters, longest):
    """Words from so few letters that most are near another, in the order of their standing."""
    draw = random.Random(seed)
    spelt = {"".join(draw.choices(letters, k=draw.randint(2, longest))) for _ in range(250)}
    words = [
        suggestions._Word(word, word, draw.randint(1, 4), draw.random() < 0.1, draw.random() < 0.3)
        for word in sorted(spelt)
    ]
    return sorted(words, key=lambda word: (not word.known, -word.people, word.folded))


def is_slip(word, into):
    edits = OSA.distance(word.folded, into.folded)
    far = edits == 2 and len(word.folded) >= 7 and word.folded[0] == into.folded[0]
    same_digits = re.findall(r"\d", word.folded) == re.findall(r"\d", into.folded)
    return (edits == 1 or far) and same_digits and (into.known or into.people > word.people)


@pytest.mark.parametrize("seed", range(4))
def test_slips_go_to_the_nearest_known_or_commoner_word(seed, monkeypatch):
    monkeypatch.setattr(suggestions, "_BLOCK", 7)
    words, expected = crowded(seed, "aaabbbccc1", 9), []
    for word in words:
        near = [into for into in words if is_slip(word, into)]
        if near and not word.known and len(word.folded) >= 4:
            into = min(near, key=lambda into: OSA.distance(word.folded, into.folded))
            expected.append((word, into, "typing error"))
    assert len(expected) > 20
    assert list(suggestions._slips(words, None)) == expected


@pytest.mark.parametrize("seed", range(4))
def test_unfinished_words_go_to_the_first_that_begins_with_them(seed):
    words, expected = crowded(seed, "abc", 7), []
    for word in words:
        whole = [one for one in words if one.folded.startswith(word.folded) and not one.unfinished]
        if whole and word.unfinished and len(word.folded) > 2:
            expected.append((word, whole[0], "unfinished"))
    assert expected
    assert list(suggestions._cut_off(words)) == expected


@pytest.mark.parametrize("seed", range(4))
def test_kana_go_to_kanji_or_else_to_commoner_kana(seed, monkeypatch):
    monkeypatch.setattr(japanese, "reading", lambda w: japanese.katakana(w.replace("木", "き")))
    words, expected = crowded(seed, "かカきキ木", 4), []
    for word in words:
        sound = japanese.reading(word.folded)
        others = [one for one in words if one != word and japanese.reading(one.folded) == sound]
        targets = [one for one in others if "木" in one.folded]
        targets = targets or [one for one in others if one.people >= word.people]
        if targets and "木" not in word.folded:
            expected.append((word, max(targets, key=lambda one: one.people), "kana"))
    assert expected
    assert list(suggestions._kana(words)) == expected
