"""The base of the researchers' API: a token, only what is theirs, pages, and JSON or CSV."""

import json
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet
from rest_framework import pagination, renderers, routers, serializers, viewsets
from rest_framework.request import Request
from rest_framework.response import Response

from wordjury_base.models import Job

if TYPE_CHECKING:
    from pandas import DataFrame


class CsvRenderer(renderers.BaseRenderer):
    media_type = "text/csv"
    format = "csv"

    def render(
        self, data: Any, accepted_media_type: Any = None, renderer_context: Any = None
    ) -> Any:
        from wordjury.tables.write.writer import csv_chunks

        rows = data if isinstance(data, list) else [data] if data else []
        return b"".join(csv_chunks(_frame(rows))) if rows else b""


def _frame(rows: list[Any]) -> "DataFrame":
    from pandas import DataFrame

    def cell(value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value

    cells = [{column: cell(value) for column, value in row.items()} for row in rows]
    return DataFrame(cells, dtype=object).convert_dtypes()


class Pages(pagination.PageNumberPagination):
    """JSON comes in pages. CSV has no place for "next", so it is whole unless a page is named."""

    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 10_000

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> Any:
        self.as_csv = request.accepted_renderer.format == "csv"
        if self.as_csv and not {"page", "page_size"} & set(request.query_params):
            return None
        return super().paginate_queryset(queryset, request, view)

    def get_paginated_response(self, data: Any) -> Response:
        response = Response(data) if self.as_csv else super().get_paginated_response(data)
        if following := self.get_next_link():
            response["Link"] = f'<{following}>; rel="next"'
        return response


class OwnedViewSet(viewsets.ReadOnlyModelViewSet):
    """Only the rows that the researcher may see. Set `queryset` and `serializer_class`."""

    renderer_classes = [renderers.JSONRenderer, CsvRenderer]
    pagination_class = Pages
    lookup_value_regex = "[^/]+"

    def get_queryset(self) -> QuerySet:
        rows: Any = super().get_queryset()
        if getattr(self, "swagger_fake_view", False):
            return rows.none()
        rows = rows.visible_to(self.request.user)
        return rows if rows.ordered else rows.order_by("pk")


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "title", "state", "step", "done", "error", "result_url"]
        fields += ["created", "started", "finished"]


class JobViewSet(OwnedViewSet):
    """Your builds, imports and evaluations, with their progress."""

    queryset = Job.objects.all()
    serializer_class = JobSerializer


router = routers.SimpleRouter()
router.register("jobs", JobViewSet)
