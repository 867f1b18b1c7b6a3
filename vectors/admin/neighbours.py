"""A word's neighbours in several models, side by side."""

from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponseBase

from vectors.forms import NeighboursForm
from vectors.models import MOST_SIDE_BY_SIDE, StoredModel, tell_apart
from wordjury.errors import InputError
from wordjury_base.admin_tools import ResearcherAdmin
from wordjury_base.downloads import table_response
from wordjury_base.wording import for_a_page

if TYPE_CHECKING:
    from pandas import DataFrame

SHOWN = 20


def neighbours_page(admin: ResearcherAdmin, request: HttpRequest) -> HttpResponseBase:
    form = NeighboursForm(request.user, request.GET if "word" in request.GET else None)
    newest = form.models.values_list("pk", flat=True)[: MOST_SIDE_BY_SIDE // 2]
    form.initial["model"] = request.GET.getlist("model") or list(newest)
    columns = []
    if form.is_valid():
        word = form.cleaned_data["word"]
        tell_apart(form.cleaned_data["model"])
        columns = [_column(model, word) for model in form.cleaned_data["model"]]
        if "csv" in request.GET:
            return table_response(_table(columns), f"neighbours of {word}.csv")
    context = {"form": form, "columns": columns}
    return admin.page(request, "admin/vectors/neighbours.html", title="Nearest words", **context)


def _column(model: StoredModel, word: str) -> dict[str, Any]:
    from wordjury.spaces.neighbours import neighbours

    try:
        return {"model": model, "rows": neighbours(model.load(), word, SHOWN).to_dict("records")}
    except InputError as error:
        return {"model": model, "rows": [], "problem": for_a_page(error.cause)}


def _table(columns: list[dict[str, Any]]) -> "DataFrame":
    from pandas import DataFrame

    rows = [
        {"model": str(column["model"]), "rank": rank, **row}
        for column in columns
        for rank, row in enumerate(column["rows"], 1)
    ]
    return DataFrame(rows, columns=["model", "rank", "word", "similarity", "score"])
