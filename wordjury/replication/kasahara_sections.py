"""Kasahara's tables and figure, each with the paper's numbers and the claims drawn from it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wordjury.language.word_lists import has_frequencies, zipf_frequencies
from wordjury.replication.drawing import add_legend, draw_scores, side_by_side
from wordjury.replication.findings import UNTESTED, Finding, Outcome, beats, by_margins
from wordjury.replication.kasahara_models import COMPARED_AT, LISTED, Scores
from wordjury.replication.report import Section
from wordjury.spaces.vocabulary import word_key
from wordjury.standards.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Forms = dict[str, Scores]

_TABLE_2 = {
    "dictionary": ("Dictionary, equation 2", 0.051, 0.622),
    "definitions": ("Co-occurrence in definitions", 0.028, 0.325),
    "corpus": ("Co-occurrence in a corpus", 0.014, 0.653),
    "baseline": ("Same thesaurus class", 0.034, 0.258),
}
_FIGURE_1 = [("SVD", "Paper", 136, 0.051, 0.622), ("Thesaurus", "Paper", 2715, 0.112, 0.622)]
_TABLE_3 = [
    ("All words", "Paper", 88_633, 0.112, 0.622),
    ("Familiarity above 5", "Paper", 26_371, 0.213, 0.486),
]
_TABLE_4 = (
    "shigai (town) ✓, toshi (city) ✓, beddotaun (suburbs), taun (town) ✓, "
    "denentoshi (garden town), kinkou (suburb), oodouri (avenue), toukaidou, shi (city), "
    "hankagai (downtown)",
    (0.66, 0.63, 0.59, 0.59, 0.57, 0.55, 0.55, 0.52, 0.52, 0.52),
)
_TABLE_5 = (
    "nigiwai (bustle), machinami (cityscape), sunahama (sand beach), utsukushii (beautiful), "
    "kawabe (riverside), gareki (rubble), aruku (walk), fune (ship), kuukann (space), "
    "mizuumi (lake)",
    (0.60, 0.60, 0.56, 0.56, 0.56, 0.56, 0.55, 0.55, 0.55, 0.55),
)
_NO_CORPUS = Outcome(UNTESTED, "give --corpus")


def same_class(baseline: Result) -> Section:
    precision, recall = baseline["set_precision"], baseline["set_recall"]
    known = int(baseline.per_item["set_size"].count())
    table = pd.DataFrame(
        [("Paper", 200, 155, 0.019, 0.35), ("Here", baseline.items, known, precision, recall)],
        columns=["Study", "Stimuli", "In the thesaurus", "Precision", "Recall"],
    )
    misses = by_margins(0.5 - recall, f"recall {recall:.3f}")
    dilutes = by_margins(0.1 - precision, f"precision {precision:.3f}")
    findings = [
        Finding("A thesaurus misses most of people's synonyms", "recall 0.35", {"Here": misses}),
        Finding("Under a tenth of a class are synonyms", "precision 0.019", {"Here": dilutes}),
    ]
    text = "Every word that shares a class with the stimulus is taken for a synonym."
    return Section("section-4-1", "Section 4.1: a thesaurus as the answer", text, table, findings)


def sources(forms: Forms, baseline: Result) -> Section:
    rows = []
    for source, (label, eval1, r_max) in _TABLE_2.items():
        rows.append({"Model": label, "Form": "Paper", "Eval1": eval1, "R_max": r_max})
        if source == "baseline":
            rows.append({"Model": label, "Form": "Here", **_figures(baseline)})
        for form, scores in forms.items():
            if result := scores.by_source.get(source):
                rows.append({"Model": label, "Form": form, **_figures(result)})

    def dictionary_beats(source: str) -> Callable[[Scores], Outcome]:
        def test(scores: Scores) -> Outcome:
            rival = baseline if source == "baseline" else scores.by_source.get(source)
            return beats(scores.by_source["dictionary"], rival) if rival else _NO_CORPUS

        return test

    findings = [
        _in_each(
            forms,
            f"Dictionary vectors beat the model “{label}”",
            f"Eval1 0.051 against {eval1}",
            dictionary_beats(source),
        )
        for source, (label, eval1, _) in _TABLE_2.items()
        if source != "dictionary"
    ]
    text = (
        f"Vectors are reduced to {COMPARED_AT} dimensions by SVD. Eval1 leaves out what a model "
        "cannot retrieve, which flatters a small vocabulary; “Eval1, all” does not."
    )
    return Section("table-2", "Table 2: the source text", text, _frame(rows), findings)


def transformations(forms: Forms) -> Section:
    columns = ("Method", "Form", "Dimensions", "Eval1", "R_max")
    rows = [dict(zip(columns, row, strict=True)) for row in _FIGURE_1]
    rows += [
        {"Method": method, "Form": form, "Dimensions": size, **_figures(result)}
        for form, scores in forms.items()
        for method, results in scores.reduced.items()
        for size, result in results.items()
    ]
    drawn = "shown only in the figure"
    claims = [
        ("The combination beats SVD at 136 dimensions", drawn, _combination_beats("SVD")),
        (
            "The combination beats a thesaurus of as many classes",
            drawn,
            _combination_beats("Thesaurus"),
        ),
        ("Thesaurus vectors improve with every finer level", drawn, _rises),
        ("Thesaurus vectors with all classes beat every SVD", "Eval1 0.112", _all_classes_win),
        (
            "Thesaurus vectors stay sparse: under a tenth of their values are not zero",
            "46 of 2,715, from 30 in the rough vectors",
            _stays_sparse,
        ),
    ]
    findings = [_in_each(forms, *claim) for claim in claims]
    text = "The dictionary's rough vectors, reduced by SVD, by the thesaurus, and by both in turn."
    title = "Figure 1: the transformation"
    return Section("figure-1", title, text, _frame(rows), findings, _figure_1(forms))


def _combination_beats(method: str) -> Callable[[Scores], Outcome]:
    def test(scores: Scores) -> Outcome:
        shared = [size for size in scores.reduced[method] if size in scores.reduced["Combination"]]
        if not shared:
            return Outcome(UNTESTED, "no level of the thesaurus has so few classes")
        size = min(shared, key=lambda size: abs(size - COMPARED_AT))
        outcome = beats(scores.reduced["Combination"][size], scores.reduced[method][size])
        return Outcome(outcome.verdict, f"at {size} dimensions, {outcome.evidence}")

    return test


def _rises(scores: Scores) -> Outcome:
    values = [result["eval1"] for result in scores.reduced["Thesaurus"].values()]
    if len(values) < 2:
        return Outcome(UNTESTED, "the thesaurus has one level")
    return by_margins(np.diff(values), ", ".join(f"{value:.3f}" for value in values))


def _all_classes_win(scores: Scores) -> Outcome:
    rivals = [*scores.reduced["SVD"].values(), *scores.reduced["Combination"].values()]
    return beats(scores.chosen, max(rivals, key=lambda result: result["eval1"]))


def _stays_sparse(scores: Scores) -> Outcome:
    rough, merged = scores.non_zeros
    evidence = f"{merged:,.0f} of {scores.classes:,}, from {rough:,.0f} in the rough vectors"
    return by_margins(scores.classes / 10 - merged, evidence)


def _figure_1(forms: Forms) -> "Figure":
    figure = side_by_side(len(forms), height=3.6)
    for axes, (form, scores) in zip(figure.axes, forms.items(), strict=True):
        for (method, results), marker in zip(scores.reduced.items(), "osD", strict=True):
            draw_scores(axes, results, "eval1", label=method, marker=marker)
        axes.plot([136, 2715], [0.051, 0.112], "kx", label="Paper: SVD, thesaurus")
        axes.set(title=form, xscale="log", xlabel="Dimensions")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="y")
    figure.axes[0].set(ylabel="Eval1", ylim=(0, None))
    add_legend(figure)
    return figure


def vocabularies(forms: Forms) -> Section:
    columns = ("Vocabulary", "Form", "Words", "Eval1", "R_max")
    rows = [dict(zip(columns, row, strict=True)) for row in _TABLE_3]
    rows += [
        {"Vocabulary": name, "Form": form, **_figures(result)}
        for form, scores in forms.items()
        for name, result in {"All words": scores.chosen, **scores.filtered}.items()
    ]

    def helps(scores: Scores) -> Outcome:
        if not scores.filtered:
            return Outcome(UNTESTED, "give --norms, or a --language that has word frequencies")
        return beats(_proposed(scores), scores.chosen)

    def doubles(scores: Scores) -> Outcome:
        if not scores.filtered:
            return helps(scores)
        before, after = scores.chosen, _proposed(scores)
        evidence = "; ".join(
            f"{label} from {before[key]:.3f} to {after[key]:.3f}"
            for label, key in (("Eval1", "eval1"), ("R_max", "r_max"))
        )
        evidence = f"{next(iter(scores.filtered))}: {evidence}"
        return by_margins(after["eval1"] - 1.75 * before["eval1"], evidence)

    paper = "Eval1 from 0.112 to 0.213; R_max from 0.622 to 0.486"
    findings = [
        _in_each(forms, "Retrieving only well-known words raises Eval1", paper, helps),
        _in_each(forms, "Doing so nearly doubles Eval1 (1.75 times or more)", paper, doubles),
    ]
    text = (
        "Thesaurus vectors, with only some words allowed as answers. The paper uses people's "
        "ratings of familiarity and rejects frequency as a stand-in; --norms gives such ratings."
    )
    return Section("table-3", "Table 3: the vocabulary", text, _frame(rows), findings)


def examples(forms: Forms, word: str | None, language: str | None) -> list[Section]:
    proposed = {form: _proposed(scores) for form, scores in forms.items()}
    from_text = {form: s.by_source["corpus"] for form, s in forms.items() if s.corpus_inputs}
    word = word or _example([*proposed.values(), *from_text.values()], language)

    def finds_more(scores: Scores) -> Outcome:
        rival = scores.by_source.get("corpus")
        return beats(_proposed(scores), rival, f"recall_at_{LISTED}") if rival else _NO_CORPUS

    claim = "The proposed model has more of the synonyms in its top ten than corpus vectors have"
    finding = _in_each(forms, claim, "0.6 against 0, for one stimulus", finds_more)
    text = f"The paper's stimulus is machi (town), and ours is “{word}”. ✓ marks a gold synonym."
    titles = "Table 4: the proposed model's top ten", "Table 5: the corpus model's top ten"
    return [
        Section("table-4", titles[0], text, _lists(_TABLE_4, proposed, word), [finding]),
        Section("table-5", titles[1], text, _lists(_TABLE_5, from_text, word))
        if from_text
        else Section("table-5", titles[1], "Not run: give --corpus."),
    ]


def _example(results: list[Result], language: str | None) -> str:
    """Town, or else a common stimulus with five synonyms, as machi has. Scores play no part."""
    items = results[0].per_item
    preferences: dict[str, Any] = {
        "models": sum(one.per_item["covered"] for one in results),
        "is_town": items["stimulus"] == "town",
        "near_five": -(items["synonyms"] - 5).abs(),
    }
    if has_frequencies(language):
        preferences["frequency"] = zipf_frequencies(items["stimulus"].tolist(), language)
    order = items.assign(**preferences).sort_values(list(preferences), ascending=False)
    return order["stimulus"].iloc[0]


def _lists(
    paper: tuple[str, tuple[float, ...]], results: dict[str, Result], word: str
) -> pd.DataFrame:
    columns = {"Paper": pd.Series(paper[0].split(", ")), "Paper: cosine": pd.Series(paper[1])}
    for form, result in results.items():
        assert result.retrieved is not None
        found = result.retrieved[result.retrieved["stimulus"].map(word_key) == word_key(word)]
        found = found[:LISTED]  # The word may be a stimulus in several spellings or contexts.
        marked = found["word"].mask(found["gold"], found["word"] + " ✓")
        columns[form] = marked.reset_index(drop=True)
        columns[f"{form}: cosine"] = pd.Series(found["score"].to_numpy(), dtype=float)
    return pd.DataFrame({"Rank": range(1, LISTED + 1), **columns})


def _proposed(scores: Scores) -> Result:
    return next(iter(scores.filtered.values()), scores.chosen)


def _in_each(forms: Forms, claim: str, paper: str, test: Callable[[Scores], Outcome]) -> Finding:
    return Finding(claim, paper, {form: test(scores) for form, scores in forms.items()})


def _figures(result: Result) -> dict[str, Any]:
    return {
        "Eval1": result["eval1"],
        "R_max": result["r_max"],
        "95% from": result["ci"][0],
        "95% to": result["ci"][1],
        "Eval1, all": result["eval1_all"],
        "Stimuli": result.covered,
        "Words": result["candidates"],
    }


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(rows).astype({"Stimuli": "Int64", "Words": "Int64"})
