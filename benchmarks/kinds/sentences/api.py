"""The API's call that puts written sentences to a vote."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from benchmarks.serializers import FollowUpSerializer, NewVoteSerializer


class SubstitutabilitySerializer(FollowUpSerializer):
    pairs = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(), min_length=2, max_length=2),
        required=False,
        help_text="By default every two of the study's words.",
    )
    sentences = serializers.IntegerField(
        min_value=1, max_value=100, required=False, help_text="Of each word. By default 5."
    )


@extend_schema(request=SubstitutabilitySerializer, responses={201: NewVoteSerializer})
@action(detail=False, methods=["post"], parser_classes=[parsers.JSONParser])
def substitutability(viewset: Any, request: Request) -> Response:
    """Make a draft vote on whether words fit the sentences that were written for others."""
    from benchmarks.kinds.sentences.substitutability import make_vote

    return SubstitutabilitySerializer.made_by(make_vote, request)


ACTIONS = [substitutability]
