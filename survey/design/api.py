"""A study's questions, quotas and design file in the researchers' API."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from survey.design import design_files, questions
from survey.models import Question
from survey.participation.quotas import quotas_of
from survey.serializers import QuestionSerializer, StudySerializer, checked


class QuotaSerializer(serializers.Serializer):
    question = serializers.CharField(source="question.key")
    answer = serializers.CharField()
    places = serializers.IntegerField()
    finished = serializers.IntegerField()
    working = serializers.IntegerField()


class LoadingQuery(serializers.Serializer):
    slug = serializers.CharField(required=False, help_text="By default made from the title.")
    language = serializers.CharField(required=False, help_text="To repeat it in another.")
    rehearsal = serializers.BooleanField(default=False)


class DesignActions(GenericViewSet):
    """Mixed into the view set of studies."""

    @extend_schema(responses=design_files.DesignSerializer)
    @action(detail=True)
    def design(self, request: Request, pk: str) -> Response:
        """Its whole design, with no participants or codes."""
        return Response(design_files.design_of(self.get_object()))

    @extend_schema(
        request=design_files.DesignSerializer,
        parameters=[LoadingQuery],
        responses={201: StudySerializer},
    )
    @action(detail=False, methods=["post"])
    def load(self, request: Request) -> Response:
        """Make a draft from a design."""
        asked = checked(LoadingQuery, data=request.query_params)
        study = design_files.load_design(request.data, request.user, **asked)
        return Response(self.get_serializer(study).data, status.HTTP_201_CREATED)

    @extend_schema(responses=QuotaSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def quotas(self, request: Request, pk: str) -> Response:
        """How full each quota is."""
        return Response(QuotaSerializer(quotas_of(self.get_object()), many=True).data)

    @extend_schema(responses=QuestionSerializer(many=True))
    @action(detail=True, pagination_class=None)
    def questions(self, request: Request, pk: str) -> Response:
        """What it asks people before and after the task."""
        return Response(QuestionSerializer(self.get_object().questions.all(), many=True).data)

    @extend_schema(request=QuestionSerializer, responses={201: QuestionSerializer})
    @questions.mapping.post
    def add_question(self, request: Request, pk: str) -> Response:
        """Add a question."""
        return _saved(request, Question(study=self.get_object()), status.HTTP_201_CREATED)

    @extend_schema(request=QuestionSerializer, responses=QuestionSerializer)
    @action(detail=True, methods=["patch"], url_path=r"questions/(?P<question>\d{1,18})")
    def question(self, request: Request, pk: str, question: int) -> Response:
        """Change a question. Once it has answers, only its quotas can change."""
        asked = get_object_or_404(self.get_object().questions, pk=question)
        return _saved(request, asked, status.HTTP_200_OK)

    @extend_schema(responses={204: None})
    @question.mapping.delete
    def remove_question(self, request: Request, pk: str, question: int) -> Response:
        """Remove a question that nobody has answered."""
        asked = get_object_or_404(self.get_object().questions, pk=question)
        questions.remove_question(asked, request.user)
        return Response(status=status.HTTP_204_NO_CONTENT)


def _saved(request: Request, question: Question, code: int) -> Response:
    given = checked(QuestionSerializer, data=request.data, partial=question.pk is not None)
    for name, value in given.items():
        setattr(question, name, value)
    questions.save_question(question, request.user)
    return Response(QuestionSerializer(question).data, code)
