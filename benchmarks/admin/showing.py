"""What the pages of results and of standards have in common."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse

from benchmarks.kinds import task_workflow
from benchmarks.models import GoldStandard
from survey.admin.frame import study_frame
from survey.models import Study
from wordjury.fields import Field
from wordjury.standards import StandardType
from wordjury.tasks.base import Task
from wordjury.words import fold
from wordjury_base.admin_tools import render_page
from wordjury_base.downloads import bytes_response

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.figures import Chart

PAGE_ROWS = 50
_BADGES = {
    **dict.fromkeys(["accepted", "pooled", "added", "both"], "good"),
    **dict.fromkeys(["undecided", "waiting", "changed"], "warn"),
    "removed": "bad",
}
_STATES = ("verdict", "status", "change", "found_in")


def page(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    return render_page(request, GoldStandard, template, **context)


def study_page(request: HttpRequest, study: Study, template: str, **context: Any) -> HttpResponse:
    context = study_frame(study, "results") | {"opts": Study._meta} | context
    return page(request, template, **context)


def findings(
    task: Task | None, statistics: Mapping[str, Any], charts: Mapping[str, "Chart"], folder: str
) -> dict[str, Any]:
    """For the templates `headlines` and `findings`. The charts' addresses start with `folder`."""
    figures = task.described(statistics) if task else {}
    keys = [one.key for one in task.statistics if one.headline] if task else []
    headlines = [figures.pop(key) for key in keys if key in figures]
    return {
        "headlines": headlines,
        "figures": list(figures.values()),
        "remarks": task_workflow(task).remarks(statistics),
        "charts": [{"url": folder + name, "caption": one.caption} for name, one in charts.items()],
    }


def chart_response(
    chart: "Chart", source: "DataFrame", name: str, ending: str, simulated: bool
) -> HttpResponse:
    from wordjury.figures import ENDINGS

    if ending not in ENDINGS:
        raise Http404
    return bytes_response(chart.file(source, ending, simulated), f"{name}.{ending}")


def listing(
    request: HttpRequest, frame: "DataFrame", *owners: Task | StandardType | None
) -> dict[str, Any]:
    """One page of a table, narrowed by the words in `q` and the verdict or status in `only`.

    `owners` have declared its columns.
    """
    state = next((name for name in _STATES if name in frame), None)
    states = frame[state].value_counts().sort_index().to_dict() if state else {}
    if request.GET.get("only") in states:
        frame = frame[frame[state] == request.GET["only"]]
    if wanted := fold(request.GET.get("q", "")):
        frame = _mentioning(frame, wanted)
    rows = Paginator(range(len(frame)), PAGE_ROWS).get_page(request.GET.get("page"))
    shown = frame.iloc[list(rows)].dropna(axis="columns", how="all" if len(frame) else "any")
    numeric = [kind.kind in "iuf" for kind in shown.dtypes]
    columns = [_cells(column, name == state) for name, column in shown.items()]
    headings = [_heading(name, owners) for name in shown]
    return {
        "headings": list(zip(headings, numeric, strict=True)),
        "rows": list(zip(*columns, strict=True)),
        "page": rows,
        "states": states,
    }


def _heading(name: str, owners: Iterable[Task | StandardType | None]) -> str:
    declared = (owner.field(name) for owner in owners if owner)
    return next((one.heading for one in declared if one and one.heading), Field(name).label)


def _mentioning(frame: "DataFrame", wanted: str) -> "DataFrame":
    import numpy as np

    from wordjury.codes import word_codes

    words = frame.drop(columns=[*_STATES, "origin"], errors="ignore").select_dtypes("str")
    found = [
        np.array([wanted in key for key in keys], dtype=bool)[codes]
        for codes, keys in (word_codes(column) for _, column in words.items())
    ]
    return frame[np.any(found, axis=0)] if found else frame


def _cells(column: Any, is_state: bool) -> list[tuple[str, str]]:
    """The text and the CSS class of each."""
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(dtype=float, na_value=math.nan)
        places = 0 if (column.dropna() % 1 == 0).all() else 2
        texts = ["–" if math.isnan(number) else f"{number:z,.{places}f}" for number in numbers]
        return [(text, "num") for text in texts]
    texts = column.astype("str").fillna("").tolist()
    return [(text, f"badge {_BADGES.get(text, '')}" if is_state else "") for text in texts]
