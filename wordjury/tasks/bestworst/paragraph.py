"""How best-worst answers became scores, for a paper's methods."""

from collections.abc import Iterator

from wordjury.tasks.bestworst.choice_model import PRIOR_SD
from wordjury.tasks.bestworst.counting import SPLITS
from wordjury.tasks.prose import counted
from wordjury.tasks.record import Record

_SCORES = {
    "counts": (
        "An item's score is the proportion of its appearances in which it was chosen as best, "
        "less the proportion in which it was chosen as worst, with Agresti and Min's 95% interval."
    ),
    "model": (
        "An item's score is its utility in a sequential best-worst logit model (the best of four, "
        f"then the worst of the rest) with a normal prior of SD {PRIOR_SD}. Its 95% interval comes "
        "from the curvature at the fit."
    ),
}


def sentences(record: Record) -> Iterator[str]:
    found = record.statistics
    whose = f" by {counted(found['raters'], 'rater')}" if found["raters"] else ""
    shown = f"{found['shown_per_item']:.1f}".removesuffix(".0")
    yield (
        f"The scores of {counted(found['items'], 'item')} rest on "
        f"{counted(found['answers'], 'best-worst answer')}{whose} to "
        f"{counted(found['tuples'], 'tuple')} of four; appearances averaged {shown} an item."
    )
    yield f"{_SCORES[found['method']]} Intervals treat the answers as independent."
    if found["split_half"] is not None:
        yield (
            f"The split-half reliability of the counting scores was {found['split_half']:.2f} "
            f"(mean Pearson's r over {SPLITS} random splits of each tuple's answers, with the "
            f"Spearman-Brown correction; the uncorrected Spearman's rho was "
            f"{found['split_half_spearman']:.2f})."
        )
