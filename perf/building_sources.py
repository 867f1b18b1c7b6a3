"""The builders' sources at other sizes. Each function writes one, and gives its path."""

import random
import re
from pathlib import Path

import pandas as pd

from wordjury.sources.files import read_text
from wordjury.sources.lexicons import read_dictionary
from wordjury.sources.wordnet import HYPERNYMS, WordNet, read_wordnet
from wordjury.sources.wordnet_files import PARTS_OF_SPEECH, database_files


def text(source: Path, share: float, target: Path) -> Path:
    """The start of the text. For a share above 1 it is repeated, which brings no new pairs."""
    whole = read_text(source)
    with target.open("w", encoding="utf-8") as file:
        for _ in range(int(share)):
            file.write(whole)
        file.write(whole[: int(len(whole) * (share % 1))])
    return target


def parsed_text(source: Path, share: float, target: Path) -> Path:
    """CoNLL-U with a made-up parse, in which each word depends on one of those before it."""
    whole, chance = read_text(source), random.Random(0)
    with target.open("w", encoding="utf-8") as file:
        for sentence in re.split(r"[.!?\n]", whole[: int(len(whole) * share)]):
            for place, word in enumerate(re.findall(r"\w+", sentence)[:100], 1):
                head = chance.randrange(max(place - 3, 0), place)
                relation = chance.choice(("nsubj", "obj", "obl", "amod", "case", "advmod"))
                file.write(f"{place}\t{word}\t{word.lower()}\tX\t_\t_\t{head}\t{relation}\t_\t_\n")
            file.write("\n")
    return target


def roget(source: Path, share: float, target: Path) -> Path:
    """Its first heads."""
    if share >= 1:
        return source
    whole = read_text(source, "latin-1")
    first = whole.index("#1.")
    target.write_text(whole[: first + int((len(whole) - first) * share)] + "\nEnd of it", "latin-1")
    return target


def new_words(source: Path, count: int, target: Path) -> Path:
    """Made-up words, with definitions from the dictionary."""
    definitions = read_dictionary(source).entries["definition"].sample(count, random_state=0)
    words = [f"novelty{number}" for number in range(count)]
    pd.DataFrame({"word": words, "definition": definitions}).to_csv(target, index=False)
    return target


def wordnet(source: Path, share: float, target: Path) -> Path:
    """A folder with the most used synsets, and all that stand above them."""
    if share >= 1:
        return source
    kept, files = _most_used(read_wordnet(source), share), database_files(source)
    for pos, part in PARTS_OF_SPEECH.items():
        for kind, cut in (("data", _synset_line), ("index", _index_line)):
            lines = files[f"{kind}.{part}"].decode().splitlines()
            left = (cut(line, pos, kept) for line in lines if not line.startswith(" "))
            files[f"{kind}.{part}"] = "\n".join(filter(None, left)).encode()
    target.mkdir(exist_ok=True)
    for name, content in files.items():
        (target / name).write_bytes(content)
    return target


def _most_used(net: WordNet, share: float) -> set[str]:
    parents = net.links(HYPERNYMS).tolil().rows
    uses = net.senses.groupby("synset")["count"].sum()
    waiting, kept = uses.sort_values(kind="stable").index.tolist(), set()
    while len(kept) < share * len(uses):
        if (synset := waiting.pop()) not in kept:
            kept.add(synset)
            waiting += parents[synset]
    return set(net.synsets["key"].take(list(kept)))


def _synset_line(line: str, pos: str, kept: set[str]) -> str:
    head, gloss = line.split("|", 1)
    fields = head.split()
    if f"{fields[0]}-{pos}" not in kept:
        return ""
    end = 4 + 2 * int(fields[3], 16)
    pointers = [fields[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)]
    left = [" ".join(one) for one in pointers if f"{one[1]}-{one[2].replace('s', 'a')}" in kept]
    return " ".join([*fields[:end], str(len(left)), *left, f"|{gloss}"])


def _index_line(line: str, pos: str, kept: set[str]) -> str:
    fields = line.split()
    start = 6 + int(fields[3])
    left = [offset for offset in fields[start:] if f"{offset}-{pos}" in kept]
    return " ".join([*fields[:2], str(len(left)), *fields[3:start], *left]) if left else ""
