from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from vectors.management.model_options import add_encoder_options
from wordjury.builders.methods import METHODS, build
from wordjury.errors import InputError
from wordjury_base import commands

WORDNET = "WordNet as a folder or zip, or the catalogue's name `wordnet`"
THESAURUS = "a table of word, class; Roget's text, or its name `roget`; or a wordnet"


class Command(commands.Command):
    help = "Build a model from a dictionary, a corpus, WordNet, a thesaurus or an encoder."
    example = "wordjury build dictionary wordnet -o dictionary.wjm"

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="method", required=True, metavar="METHOD")
        for method, (example, declare) in _DECLARATIONS.items():
            line = f"wordjury build {method} {example} -o {method}.wjm"
            action = commands.add_action(actions, method, METHODS[method], line)
            declare(action)
            commands.note_keywords(action)
            action.add_argument("-o", "--output", required=True, metavar="MODEL", help=_OUTPUT)

    def handle(self, *args: Any, **options: Any) -> None:
        from wordjury.builders.terminal import progress_bar
        from wordjury.spaces.export import export_word2vec
        from wordjury.spaces.storage import save_model

        output = Path(options["output"])
        settings = commands.keywords_of(options)
        _check_output(output, [settings["source"], settings.get("thesaurus")])
        with progress_bar() as progress:
            model = build(options["method"], progress=progress, **settings)
            progress("Saving", None)
            notes = list(model.notes)
            if {".txt", ".vec", ".bin"} & set(output.suffixes[-2:]):
                notes += export_word2vec(model, output)
            else:
                save_model(model, output, compress=bool(settings.get("compact")))
        self.warn(notes)
        dimensions = getattr(model, "dimensions", None)
        result = {"path": str(output), "words": len(model.words), "dimensions": dimensions}
        size = f" in {dimensions:,} dimensions" if dimensions else ""
        self.report(
            result | {"language": model.language, "recipe": model.recipe, "notes": notes},
            f"Wrote {output}: {len(model.words):,} words{size}.",
        )


_OUTPUT = "the model's file; a name that ends in .txt, .vec or .bin gives word2vec's format"


def _check_output(output: Path, inputs: list[Any]) -> None:
    if output.is_dir():
        raise InputError("this is a folder, and a model is one file", file=output)
    paths = [path for one in inputs if one for path in (one if isinstance(one, list) else [one])]
    if output.exists() and any(Path(path).exists() and output.samefile(path) for path in paths):
        raise InputError("the model would replace its own source", file=output)


def _dictionary(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", help=f"a table of word, definition; a multilingual wordnet's tab file; {WORDNET}")
    add("--thesaurus", metavar="FILE", help=f"merge features into its classes: {THESAURUS}")
    _level(parser)
    add("--dimensions", type=int, metavar="K", help="reduce by SVD; without it, stay sparse")
    _exponent(parser)
    add("--literal", action="store_true", help="raw counts of all words, as the paper prints it")
    add("--coefficients", type=float, nargs=3, metavar="X", help="of equation 2 (1 0.2 0.2)")
    _phrases(parser)
    _text(parser)


def _corpus(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", nargs="+", metavar="FILE", help="text or CoNLL-U: plain, packed or in a folder")
    presets = ("default", "toth", "kasahara")
    add("--preset", choices=presets, help="a paper's settings, which other options then change")
    units = ("window", "sentence", "line", "file", "dependency")
    add("--unit", choices=units, help="what words share (window; dependency for CoNLL-U)")
    add("--window", type=int, metavar="N", help="words on each side (5)")
    add("--positions", type=int, metavar="N", help="tell the nearest N places apart (2)")
    add("--contexts", type=int, metavar="N", help="how many frequent words are features (10000)")
    add("--min-count", type=int, metavar="N", help="leave out words seen fewer times (4)")
    add("--words", type=int, metavar="N", help="keep at most this many words")
    add("--weighting", choices=("ppmi", "pmi", "count", "tfidf", "root"), help="(root)")
    add("--smoothing", type=float, metavar="X", help="a power on the contexts' counts (0.75)")
    add("--dimensions", type=int, metavar="K", help="of the SVD (300); 0 keeps sparse vectors")
    _exponent(parser)
    add("--fit", type=int, metavar="N", help="fit the SVD on N frequent words (10000); 0 for all")
    add("--no-lemmas", dest="lemmas", action="store_false", help="keep inflected forms apart")
    add("--wrapped", action="store_true", help="a line break does not end a sentence")
    add("--definitions", action="store_true", help="the text is a dictionary's definitions")
    add("--scheduler", metavar="ADDRESS", help="count on the Dask cluster at this address")
    add("--cores", type=int, metavar="N", help="count on this many cores, not on all")
    _text(parser)


def _taxonomy(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="WORDNET", help=WORDNET)
    add("--measure", choices=("path", "resnik"), help="(path)")
    add("--pos", metavar="LETTERS", help="parts of speech: n for nouns alone (nvar)")
    add("--corpus", nargs="+", metavar="FILE", help="text for Resnik's counts, else WordNet's own")
    add("--lemmas", metavar="FILE", help="another language's words: a multilingual wordnet's file")
    commands.add_table_options(parser)


def _thesaurus(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="THESAURUS", help=THESAURUS)
    _level(parser)
    _phrases(parser)
    commands.add_reading_options(parser)


def _extended(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="MODEL", help="made by build dictionary --thesaurus")
    parser.add_argument("words", metavar="WORDS", help="a table of word, definition")
    parser.add_argument("--encoding", help="the table's encoding, if not Unicode, such as cp1250")
    commands.add_column_option(parser)


def _encoder(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="NAME_OR_FOLDER", help="on Hugging Face, or on disk")
    text = "encode the language's N most frequent words (50000)"
    parser.add_argument("--frequent", type=int, metavar="N", help=text)
    text = "encode this standard's words as well as the language's frequent ones"
    parser.add_argument("--keep", action="append", metavar="GOLD", help=text)
    add_encoder_options(parser)
    commands.add_table_options(parser)


def _fused(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="WORDNET", help=WORDNET)
    parser.add_argument("--thesaurus", metavar="FILE", help=THESAURUS)
    parser.add_argument("--with", dest="other", metavar="MODEL", help="word vectors, or hf:NAME")
    text = "read a word's sentence with this masked language model"
    parser.add_argument("--context", metavar="hf:NAME", help=text)
    text = "keep the N most frequent words, in a small file"
    parser.add_argument("--compact", type=int, metavar="N", help=text)
    parser.add_argument("--encoding", help="the thesaurus's encoding, if not Unicode")


def _level(parser: ArgumentParser) -> None:
    text = "cut the class tree this many steps below its root (Roget's heads, a table's leaves)"
    parser.add_argument("--level", type=int, metavar="N", help=text)


def _exponent(parser: ArgumentParser) -> None:
    text = "the power of the singular values in the vectors; the paper's is 0"
    parser.add_argument("--exponent", type=float, metavar="X", help=text)


def _phrases(parser: ArgumentParser) -> None:
    parser.add_argument("--phrases", action="store_true", help="keep WordNet's or Roget's phrases")


def _text(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--norms", metavar="FILE", help="keep only the familiar words of this table")
    add("--min-familiarity", type=float, metavar="X", help="familiar is above this (5)")
    add("--frequent", type=int, metavar="N", help="keep only the language's N most frequent words")
    add("--keep", action="append", metavar="GOLD", help="never drop or lemmatise its words")
    add("--tokenised", action="store_true", help="split the text at spaces only")
    commands.add_reading_options(parser)


_DECLARATIONS = {
    "dictionary": ("wordnet --thesaurus roget --dimensions 136", _dictionary),
    "corpus": ("novels/ --language en", _corpus),
    "taxonomy": ("wordnet --measure resnik", _taxonomy),
    "thesaurus": ("roget", _thesaurus),
    "extended": ("dictionary.wjm new-words.csv", _extended),
    "encoder": ("sentence-transformers/all-MiniLM-L6-v2", _encoder),
    "fused": ("wordnet --thesaurus roget", _fused),
}
