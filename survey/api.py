"""The researchers' API for studies. The participants' is in `survey.participation.endpoints`."""

import json
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import routers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from survey import serializers
from survey.design import editing, item_editing, item_lists
from survey.design.api import DesignActions
from survey.models import Study
from survey.monitoring import exports, flagging, review
from survey.monitoring.questions import with_answers
from survey.monitoring.status import progress
from survey.serializers import checked
from survey.wording.api import WordingActions
from wordjury_base.api import OwnedViewSet
from wordjury_base.downloads import table_response

TRIALS_A_PAGE = 1000


class StudyViewSet(OwnedViewSet, WordingActions, DesignActions):
    """Your studies, and those that colleagues share with you."""

    queryset = Study.objects.all()
    serializer_class = serializers.StudySerializer

    @extend_schema(request=serializers.NewStudySerializer, responses={201: serializer_class})
    def create(self, request: Request) -> Response:
        """Make a draft. The panel and the other settings default to the paper's."""
        fields = checked(serializers.NewStudySerializer, data=request.data)
        items = serializers.items_table(fields.pop("items"))
        study = editing.create(fields.pop("kind"), items, request.user, "the API", **fields)
        return Response(self.get_serializer(study).data, status.HTTP_201_CREATED)

    def partial_update(self, request: Request, pk: str) -> Response:
        """Change settings. Those that collected answers depend on are refused."""
        study = self.get_object()
        changes = checked(self.get_serializer, study, data=request.data, partial=True)
        return Response(
            self.get_serializer(editing.change_study(study, changes, request.user)).data
        )

    @extend_schema(request=serializers.StateSerializer)
    @action(detail=True, methods=["post"])
    def state(self, request: Request, pk: str) -> Response:
        """Open, pause or close it. `force` opens it in two languages or closes it on people."""
        study, wanted = self.get_object(), checked(serializers.StateSerializer, data=request.data)
        editing.change_state(study, wanted["state"], request.user, force=wanted["force"])
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(responses=serializers.ProgressSerializer)
    @action(detail=True)
    def progress(self, request: Request, pk: str) -> Response:
        """How far it has come."""
        study = self.get_object()
        flagging.keep_fresh(study)
        return Response(serializers.ProgressSerializer(progress(study)).data)

    @extend_schema(responses=serializers.ItemSerializer(many=True))
    @action(detail=True)
    def items(self, request: Request, pk: str) -> Response:
        """Its items, checks, anchors and practice."""
        listed = item_lists.listed_items(self.get_object())
        return self._paged(serializers.ItemSerializer, listed.order_by("pk"))

    @extend_schema(request=serializers.ItemListSerializer, responses={204: None})
    @items.mapping.put
    def replace_items(self, request: Request, pk: str) -> Response:
        """Replace all the items. Refused once somebody has joined."""
        study, given = self.get_object(), checked(serializers.ItemListSerializer, data=request.data)
        items = serializers.items_table(given["items"])
        item_editing.replace_items(study, items, request.user, "the API")
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(
        parameters=[serializers.ParticipantQuery],
        responses=serializers.ParticipantSerializer(many=True),
    )
    @action(detail=True)
    def participants(self, request: Request, pk: str) -> Response:
        """Who took part, with their flags and exclusions."""
        study = self.get_object()
        asked = checked(serializers.ParticipantQuery, data=request.query_params)["recruiter_ids"]
        if asked:
            review.record_disclosure(study, request.user)
        flagging.keep_fresh(study)
        people = review.with_record(review.people(study)).order_by("pk")
        return self._paged(serializers.ParticipantSerializer, people, without_ids=not asked)

    @extend_schema(request=serializers.KeepSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def keep(self, request: Request, pk: str) -> Response:
        """Let these people's answers count despite their flags, undoing any exclusion."""
        study, given = self.get_object(), checked(serializers.KeepSerializer, data=request.data)
        review.keep(study, review.named(study, given["participants"]), request.user)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=serializers.ExcludeSerializer, responses={204: None})
    @action(detail=True, methods=["post"])
    def exclude(self, request: Request, pk: str) -> Response:
        """Stop these people's answers from counting, or correct the reason. Nothing is deleted."""
        study, given = self.get_object(), checked(serializers.ExcludeSerializer, data=request.data)
        chosen = review.named(study, given["participants"])
        review.exclude(study, chosen, given["reason"], request.user)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(
        parameters=[serializers.ResponseQuery], responses=serializers.JudgmentPageSerializer
    )
    @action(detail=True)
    def responses(self, request: Request, pk: str) -> Any:
        """One judgment a row. An answer that is changed or undone comes again on a later page."""
        study = self.get_object()
        place = checked(serializers.ResponseQuery, data=request.query_params)
        as_csv, name = request.accepted_renderer.format == "csv", f"{study.slug}-responses.csv"
        if as_csv and "limit" not in place:
            frames = exports.response_frames(study, after=place["after"])
            if place["questions"]:
                frames = with_answers(study, frames)
            return table_response(frames, name)
        limit = place.get("limit", TRIALS_A_PAGE)
        rows, after = exports.response_page(study, after=place["after"], limit=limit)
        if place["questions"]:
            [rows] = with_answers(study, [rows])
        following = None
        if after:
            following = replace_query_param(request.build_absolute_uri(), "after", after)
        if as_csv:
            reply: Any = table_response(rows, name)
        else:
            results = json.loads(rows.to_json(orient="records", date_format="iso"))
            reply = Response({"next": following, "results": results})
        if following:
            reply["Link"] = f'<{following}>; rel="next"'
        return reply

    def _paged(self, serializer: Any, rows: Any, **context: Any) -> Response:
        page = self.paginate_queryset(rows)
        data = serializer(rows if page is None else page, many=True, context=context).data
        return Response(data) if page is None else self.get_paginated_response(data)


router = routers.SimpleRouter()
router.register("studies", StudyViewSet)
