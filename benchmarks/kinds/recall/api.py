"""The API's settings for freezing recall, and its call that puts a pool to a vote."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.serializers import FollowUpSerializer, NewVoteSerializer
from survey.models.study import MAX_PANEL

FREEZE_FIELDS = {
    "first": serializers.BooleanField(required=False, help_text="Count only first responses."),
    "min_count": serializers.IntegerField(
        min_value=1,
        max_value=MAX_PANEL,
        required=False,
        help_text="The fewest people who must have recalled a word. By default 2.",
    ),
}


class PoolVoteSerializer(FollowUpSerializer):
    early_stopping = serializers.BooleanField(default=False)


@extend_schema(request=PoolVoteSerializer, responses={201: NewVoteSerializer})
@action(detail=False, methods=["post"], parser_classes=[parsers.JSONParser])
def vote(viewset: Any, request: Request) -> Response:
    """Make a draft voting study of a recall study's pool."""
    from benchmarks.kinds.recall.pool_vote import make_voting_study

    return PoolVoteSerializer.made_by(make_voting_study, request)


ACTIONS = [vote]
