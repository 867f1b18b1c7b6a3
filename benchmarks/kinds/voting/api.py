"""The API's settings for freezing a vote, and its call to reopen one."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.serializers import FromStudySerializer, valid

FREEZE_FIELDS = {
    "threshold": serializers.FloatField(min_value=0, max_value=0.99, required=False),
    "leave_undecided": serializers.BooleanField(
        required=False,
        help_text="Freeze though this threshold leaves pairs undecided that were stopped early.",
    ),
}


class ReopenSerializer(FromStudySerializer):
    threshold = serializers.FloatField(min_value=0, max_value=0.99)


class ReopenedSerializer(serializers.Serializer):
    reopened = serializers.IntegerField(help_text="How many pairs are being asked about again.")


@extend_schema(request=ReopenSerializer, responses=ReopenedSerializer)
@action(detail=False, methods=["post"], parser_classes=[parsers.JSONParser])
def reopen(viewset: Any, request: Request) -> Response:
    """Give a voting study another threshold, and ask again about the pairs left undecided."""
    from benchmarks.kinds.voting import reopening

    sent = valid(ReopenSerializer, request, request.data)
    return Response({"reopened": reopening.reopen(sent["study"], sent["threshold"], request.user)})


ACTIONS = [reopen]
