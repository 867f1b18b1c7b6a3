"""A study's wording in the researchers' API."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from survey.languages import LANGUAGES
from survey.models import Study
from survey.serializers import checked
from survey.wording.editing import change_wording
from survey.wording.mixing import mixed_parts
from survey.wording.table import wording_rows


class SentenceSerializer(serializers.Serializer):
    screen = serializers.CharField()
    english = serializers.CharField(help_text="Its name, for changing it.")
    standard = serializers.CharField(allow_blank=True, help_text="In the language of the pages.")
    wording = serializers.CharField(allow_blank=True, help_text="Empty for the standard one.")


class WordingSerializer(serializers.Serializer):
    model_written = serializers.BooleanField(help_text="Whether the standard sentences are.")
    mixed = serializers.ListField(
        child=serializers.CharField(), help_text="What is in a language that you did not choose."
    )
    sentences = SentenceSerializer(many=True)


class RewordingSerializer(serializers.Serializer):
    wording = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        help_text="Your sentences, each under its `english`. An empty one restores the standard.",
    )


class WordingActions(GenericViewSet):
    """Mixed into the view set of studies."""

    @extend_schema(responses=WordingSerializer)
    @action(detail=True)
    def wording(self, request: Request, pk: str) -> Response:
        """Every sentence that its participants can see."""
        return _described(self.get_object())

    @extend_schema(request=RewordingSerializer, responses=WordingSerializer)
    @wording.mapping.patch
    def reword(self, request: Request, pk: str) -> Response:
        """Change some sentences. Refused once somebody has joined."""
        study, given = self.get_object(), checked(RewordingSerializer, data=request.data)
        change_wording(study, given["wording"], request.user)
        return _described(self.get_object())


def _described(study: Study) -> Response:
    described = {
        "model_written": LANGUAGES[study.shown_language].model_written,
        "mixed": mixed_parts(study),
        "sentences": wording_rows(study),
    }
    return Response(WordingSerializer(described).data)
