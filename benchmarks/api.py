"""The API for standards."""

from typing import Any

from django.http import Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import parsers, routers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks import background
from benchmarks import serializers as shapes
from benchmarks.forms import ask_at_once
from benchmarks.kinds import kind_modules
from benchmarks.models import GoldStandard
from wordjury.jsonable import plain_json
from wordjury_base.admin_tools import visible_or_404
from wordjury_base.api import JobSerializer, OwnedViewSet
from wordjury_base.commands import reading_of


class StandardViewSet(OwnedViewSet):
    """Every version of the standards that you own or work on, newest first."""

    queryset = GoldStandard.objects.all()
    parser_classes = [parsers.MultiPartParser]

    def get_serializer_class(self) -> Any:
        return shapes.StandardSerializer if self.action == "list" else shapes.ReportSerializer

    @extend_schema(request=shapes.ImportSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Import a standard or raw judgments, in a job whose `result_url` names what it made."""
        options = shapes.valid(shapes.ImportSerializer, request, request.data)
        file = options.pop("file")
        ask_at_once(file, options["holds"], reading_of(options))
        job = background.start_import(file.name, file.data, request.user, **options)
        return Response(JobSerializer(job).data, status=202)

    @extend_schema(request=shapes.FreezeSerializer, responses={202: JobSerializer})
    @action(detail=False, methods=["post"], parser_classes=[parsers.JSONParser])
    def freeze(self, request: Request) -> Response:
        """Freeze a study as a new version, in a job."""
        settings = shapes.valid(shapes.FreezeSerializer, request, request.data)
        job = background.start_freeze(settings.pop("study"), request.user, **settings)
        return Response(JobSerializer(job).data, status=202)

    @extend_schema(
        parameters=[shapes.StandardTableSerializer],
        responses=shapes.StandardRowSerializer(many=True),
    )
    @action(detail=True)
    def rows(self, request: Request, pk: str) -> Response:
        """The standard's own table, or another that was frozen with it."""
        from benchmarks.publishing import Publication
        from wordjury.tables.write.writer import stamped

        standard = self.get_object()
        name = shapes.valid(shapes.StandardTableSerializer, request, request.query_params)["table"]
        if not standard.parts.filter(name=name).exists():
            raise Http404("This standard has no such table.")
        table = stamped(Publication(standard).table(name), standard.simulated)
        page = self.paginate_queryset(range(len(table)))  # type: ignore[arg-type]
        table = table if page is None else table.iloc[list(page)]
        rows = table.astype(object).where(table.notna(), None).to_dict("records")
        return Response(rows) if page is None else self.get_paginated_response(rows)

    @extend_schema(
        parameters=[shapes.StandardFileSerializer],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    @action(detail=True)
    def download(self, request: Request, pk: str) -> Any:
        """The whole download as a zip, or one of its files."""
        from benchmarks import bundle

        standard = self.get_object()
        name = shapes.valid(shapes.StandardFileSerializer, request, request.query_params).get(
            "name"
        )
        return bundle.file_response(standard, name) if name else bundle.zip_response(standard)

    @extend_schema(request=shapes.DepositSerializer, responses=shapes.DepositSerializer)
    @action(detail=True, methods=["patch"], parser_classes=[parsers.JSONParser])
    def deposit(self, request: Request, pk: str) -> Response:
        """Set the licence, authors or DOI that this version's download states."""
        standard = self.get_object()
        terms = shapes.valid(shapes.DepositSerializer, request, request.data)
        standard.set_terms(request.user, terms)
        return Response(shapes.DepositSerializer(standard).data)

    @extend_schema(
        parameters=[OpenApiParameter("other", int, required=True)], responses=OpenApiTypes.OBJECT
    )
    @action(detail=True)
    def compare(self, request: Request, pk: str) -> Response:
        """What `wordjury compare` says of this standard and another."""
        from wordjury.standards.comparison import compare_standards

        other = visible_or_404(request, GoldStandard, request.query_params.get("other"))
        found = compare_standards(self.get_object().load(), other.load())
        return Response(plain_json(found.statistics))


for module in kind_modules("api"):
    for call in getattr(module, "ACTIONS", []):
        setattr(StandardViewSet, call.__name__, call)

router = routers.SimpleRouter()
router.register("standards", StandardViewSet, basename="standard")
