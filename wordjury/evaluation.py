"""Score a model against gold standards."""

import dataclasses
import math
import os
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, Unpack

import pandas as pd

from wordjury.errors import InputError
from wordjury.language.common_words import language_of
from wordjury.progress import Progress, silent
from wordjury.reading import Reading
from wordjury.sources.familiarity import FAMILIAR, read_familiarity
from wordjury.spaces.lookup import Lookup
from wordjury.spaces.model import Model
from wordjury.spaces.storage import as_model
from wordjury.spaces.vocabulary import word_key
from wordjury.standard_files import read_standard
from wordjury.standards import Standard, get_type
from wordjury.standards.base import Options
from wordjury.standards.breakdown import with_own_columns
from wordjury.standards.result import Measured, Result
from wordjury.standards.wording import MIN_COVERAGE
from wordjury.stats.significance import Rival, paired_tests

StandardSource: TypeAlias = Standard | pd.DataFrame | str | os.PathLike[str]

_WORDS_SHOWN = 5
_WITHOUT_CONTEXT = "the standard's words have contexts, and the model is scored without them"
_NO_LANGUAGE = "the standard states no language, and its words show none"


def evaluate(
    model: Any,
    standards: StandardSource | Iterable[StandardSource],
    *,
    layer: int | str | None = None,
    norms: Any = None,
    min_familiarity: float | None = None,
    frequent: int | None = None,
    lemmas: bool = False,
    phrases: bool = False,
    depth: int = 0,
    min_coverage: float = MIN_COVERAGE,
    progress: Progress = silent,
    **reading: Unpack[Reading],
) -> list[Result]:
    """Score a model against each standard.

    model: a `Model`, a path, `hf:NAME`, gensim's KeyedVectors, a table of scores or ranked lists,
        a mapping of words to vectors, or a function of two words.
    standards: one or several, each a `Standard`, a path, a name in the catalogue or a DataFrame.
    layer: of a transformer. "all" gives a result for each layer, standard by standard.
    norms, min_familiarity: retrieve only words that this table of `word, familiarity` puts above
        the value (5 by default).
    frequent: retrieve only this many of the model's words, the most frequent in the language.
    lemmas, phrases: look up a missing word by its lemma, or as the mean of its tokens.
    depth: keep this many retrieved words for each stimulus, in `Result.retrieved`.
    min_coverage: stop if the model covers a smaller share of a standard's items than this.
    reading: how to read the standards. `language` and `encoding` hold for the other tables too.
    """
    if min_familiarity is not None and norms is None:
        raise InputError("--min-familiarity needs a table of familiarities: give --norms")
    if (frequent is not None and frequent < 1) or depth < 0:
        raise InputError("--frequent and --depth must be positive")
    read = [as_standard(source, **reading) for source in several(standards)]
    options = Options(
        norms=None if norms is None else read_familiarity(norms, **_text_choices(read, reading)),
        min_familiarity=FAMILIAR if min_familiarity is None else min_familiarity,
        frequent=frequent,
        lemmas=lemmas,
        phrases=phrases,
        depth=depth,
        progress=progress,
    )
    model = open_for(model, read, options, reading)
    options = dataclasses.replace(options, language=model.language)
    models = [model] if layer is None else model.at_layers(layer)
    model.expect(read)
    return [
        evaluate_standard(one, standard, options, min_coverage)
        for standard in read
        for one in models
    ]


def open_for(
    source: Any, standards: Sequence[Standard], options: Options, reading: Reading
) -> Model:
    """The model. Of a file of vectors it has only the standards' words, where those will do."""
    ranks = any(one.type.ranks_vocabulary for one in standards)
    needs_all = ranks or options.lemmas or options.phrases
    only = None if needs_all else [word for one in standards for word in one.type.words(one.table)]
    text = _text_choices(standards, reading)
    return as_model(source, only=only, progress=options.progress, **text)


def _text_choices(standards: Sequence[Standard], reading: Reading) -> Reading:
    """Those that hold for other files than the standards too."""
    stated = {standard.language for standard in standards}
    language = reading.get("language") or (stated.pop() if len(stated) == 1 else None)
    return Reading(language=language, encoding=reading.get("encoding"))


def compare_models(results: Sequence[Result]) -> pd.DataFrame:
    """Test each two of these results on one standard. Those without a score are left out.

    A row has `first`, `second`, `difference` on all items (first less second), its 95% interval
    `low` to `high`, `p_value` and `p_holm`. `shared_difference` and `shared_p_value` are on the
    items and candidates that both models have. `significant` needs both tests to name one winner.
    `items_needed` is how many such items would show a true difference of this size 4 times in 5.
    """
    if len({result.fingerprint for result in results}) > 1:
        raise InputError("models can be compared only on one and the same standard")
    if len({result.figures.get("word_list") for result in results} - {None}) > 1:
        raise InputError("these models were ranked on different word lists: name the --language")
    return paired_tests(
        [
            Rival(result.model, result.score, result.replicates, result.outcomes)
            for result in results
            if result.outcomes and not math.isnan(result.score)
        ]
    )


def summary_table(results: Sequence[Result]) -> pd.DataFrame:
    """A row for each result, with a column for each figure."""
    return pd.DataFrame([flat_summary(result.summary()) for result in results])


def items_table(results: Sequence[Result]) -> pd.DataFrame:
    """A row for each pair, stimulus or question of each result."""
    tables = {
        (one.model, one.standard, place): one.per_item.assign(simulated=one.simulated)
        for place, one in enumerate(results)
    }
    table = pd.concat(tables, names=["model", "standard", None, None])
    return table.reset_index(["model", "standard"]).reset_index(drop=True)


def flat_summary(summary: dict[str, Any]) -> dict[str, Any]:
    """A summary with one number or text in each cell."""
    intervals = {"ci_all", *(one.interval for one in get_type(summary["kind"]).measures)}
    row: dict[str, Any] = {}
    for key, value in summary.items():
        if key in intervals:
            row[f"{key}_low"], row[f"{key}_high"] = value
        elif key == "options":
            row |= value
        elif key == "notes":
            row[key] = "; ".join(value)
        elif not isinstance(value, list):
            row[key] = value
    return row


def several(standards: Any) -> Iterable[Any]:
    return (
        [standards]
        if isinstance(standards, Standard | pd.DataFrame | str | os.PathLike)
        else standards
    )


def as_standard(source: StandardSource, **reading: Unpack[Reading]) -> Standard:
    language = reading.get("language")
    if isinstance(source, Standard):
        return source if source.language else dataclasses.replace(source, language=language)
    return read_standard(source, **reading)


def evaluate_standard(
    model: Model, standard: Standard, options: Options, min_coverage: float
) -> Result:
    if standard.table.empty:
        raise InputError("the standard has no items", file=standard.name)
    type, model = standard.type, model.suited_to(standard.type).reporting_to(options.progress)
    if lacks := model.lacks(standard):
        measured = _not_applicable(standard, lacks)
    else:
        standard = _with_language(standard, model, options)
        lookup = Lookup(
            model, standard.language or options.language, options.lemmas, options.phrases
        )
        measured = model.measured_on(standard, lookup, options)
        measured = _check_coverage(measured, model, standard, min_coverage)
        measured = with_own_columns(measured, standard)
    baselines = {one.key: standard.baselines.get(one.key) for one in type.baselines}
    has_contexts = len(type.item_columns(standard.table)) > len(type.shape.words)
    ignores_context = not model.reads_context if has_contexts else None
    context_notes = [_WITHOUT_CONTEXT] if ignores_context else []
    marks = {word_key(mark) for mark in model.fitted_on}
    return Result(
        measured.covered,
        {**measured.figures, **baselines},
        measured.per_item,
        tables=measured.tables,
        outcomes=measured.outcomes,
        notes=(*model.notes, *standard.notes, *context_notes, *measured.notes),
        model=model.name,
        standard=standard.name,
        fingerprint=standard.fingerprint,
        kind=standard.kind,
        items=len(measured.per_item),
        applicable=not lacks,
        fitted=bool(marks & {word_key(standard.fingerprint), word_key(standard.name)}),
        simulated=standard.simulated or model.simulated,
        options=options.in_force(type.options),
        ignores_context=ignores_context,
        settings=model.settings,
    )


def _with_language(standard: Standard, model: Model, options: Options) -> Standard:
    """Word lists and lemmas are a language's own, so one is told or asked for, never assumed.

    The standard's words come before the model's language, so that all models meet one list.
    """
    if standard.language or not (standard.type.ranks_vocabulary or options.lemmas):
        return standard
    if language := language_of(standard.type.words(standard.table)):
        note = f"the standard states no language; its words show it to be {language!r}"
    elif language := options.language:
        note = f"the standard states no language, so the model's was taken: {language!r}"
    elif options.lemmas or options.frequent or not model.words:
        raise InputError(f"{_NO_LANGUAGE}: name the --language", file=standard.name)
    else:
        measure = standard.type.ranking.key
        note = f"{_NO_LANGUAGE}. There is no {measure} until you name its language"
    return dataclasses.replace(standard, language=language, notes=(*standard.notes, note))


def _check_coverage(measured: Measured, model: Model, standard: Standard, least: float) -> Measured:
    """Stop below the `least` share. Where that lets next to nothing through, add a note."""
    share = measured.covered / len(measured.per_item)
    if share >= max(least, MIN_COVERAGE):
        return measured
    # A model that takes any word is not short of words, and its notes tell the cause.
    cause = "; ".join(measured.notes) if model.takes_any_word else _mismatch(model, standard)
    problem = (
        f"{model.name or 'the model'} covers only {measured.covered:,} of "
        f"{len(measured.per_item):,} {standard.type.scored_unit}. {cause[:1].upper()}{cause[1:]}"
    )
    if share < least:
        raise InputError(problem, file=standard.name)
    if model.takes_any_word:
        return measured
    return dataclasses.replace(measured, notes=(problem, *measured.notes))


def _mismatch(model: Model, standard: Standard) -> str:
    """A few words from each side, which show another language or another way of writing."""
    words = list(dict.fromkeys(standard.type.words(standard.table)))
    lacking = [word for word in words if word not in model] or words
    theirs, ours = (", ".join(map(repr, one[:_WORDS_SHOWN])) for one in (lacking, model.examples))
    return (
        f"The standard has words such as {theirs}, and the model has {ours or 'none of them'}. "
        "Are they in one language, written alike, and paired alike?"
    )


def _not_applicable(standard: Standard, lacks: str) -> Measured:
    figures: dict[str, Any] = {}
    for measure in standard.type.measures:
        figures[measure.key] = math.nan
        if measure.p_value:
            figures[measure.p_value] = math.nan
        if measure.interval:
            figures[measure.interval] = [math.nan] * 2
    figures.setdefault("ci_all", [math.nan] * 2)
    items = standard.type.scored_items(standard.table).assign(covered=False)
    return Measured(0, figures, items, notes=(f"not applicable: the model {lacks}",))
