"""The participants' API, which docs/participant-api.md describes."""

import io
from abc import abstractmethod
from itertools import islice
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework.exceptions import NotFound
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from survey import entries
from survey.entries import Rejected
from survey.models import Study
from survey.participation import erasure, joining, recording, recruitment, sessions, signed_links
from survey.participation.describing import describe
from survey.participation.questionnaire import BadAnswers
from wordjury_base import copies
from wordjury_base.middleware import client_address

GATHERED_PATHS = ("/api/p/answers", "/api/p/next")
GATHERED_BODIES = "wordjury.bodies"  # No header of a request can become this key.
_MAX_NUMBER = 2**31 - 1


class Endpoint(APIView):
    """A token in the body is the only credential, so there is no cookie to forge a request with."""

    authentication_classes = ()
    permission_classes = ()
    parser_classes = (JSONParser,)
    schema = None

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, sessions.UnknownToken):
            return Response({"detail": "unknown token"}, status=403)
        if isinstance(exc, signed_links.KeysUnavailable):  # The browser tries again.
            return Response({"detail": "Prolific's keys cannot be fetched just now"}, status=503)
        if isinstance(exc, Rejected):
            errors = {"errors": exc.errors} if isinstance(exc, BadAnswers) else {}
            return Response({"detail": str(exc), **errors}, status=400)
        return super().handle_exception(exc)


class Gatherable(Endpoint):
    """`serve` hands on concurrent calls as one request, and gets a line of JSON for each."""

    def post(self, request: Request) -> HttpResponseBase:
        if GATHERED_BODIES not in request.META:
            return Response(self.reply_to([entries.body(request.data)])[0])
        parsed = (JSONParser().parse(io.BytesIO(body)) for body in request.META[GATHERED_BODIES])
        replies = self.reply_to([entries.body(body) for body in parsed])
        lines = b"\n".join(map(JSONRenderer().render, replies))
        return HttpResponse(lines, content_type="application/json")

    @abstractmethod
    def reply_to(self, bodies: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """In one transaction."""


class Describe(Endpoint):
    def get(self, request: Request, slug: str) -> Response:
        return Response(describe(_study(slug, request.query_params.get("preview"))))


class Join(Endpoint):
    def post(self, request: Request, slug: str) -> Response:
        body = entries.body(request.data)
        visitor = joining.Visitor(
            token=entries.token(body.get("token")),
            params=_params(body),
            person=entries.text(body.get("person") or "", "person", 200),
            address=client_address(request),
            host=split_domain_port(request.get_host())[0],
            consent=_number(body, "consent"),
            answers=entries.mapping(body.get("answers") or {}, "answers"),
        )
        return Response(joining.join(_study(slug, visitor.params.get("preview")), visitor))


class Decline(Endpoint):
    def post(self, request: Request, slug: str) -> Response:
        body = entries.body(request.data)
        params = _params(body)
        token = None if body.get("token") is None else entries.token(body["token"])
        return Response(joining.decline(_study(slug, params.get("preview")), token, params))


class Next(Gatherable):
    def reply_to(self, bodies: list[dict[str, Any]]) -> list[dict[str, Any]]:
        asked = [(entries.token(body.get("token")), _number(body, "another")) for body in bodies]
        return sessions.next_trials_for_all(asked)


class Finish(Endpoint):
    def post(self, request: Request) -> Response:
        session = sessions.finish(entries.token(entries.body(request.data).get("token")))
        return Response(session, status=409 if session["state"] == "working" else 200)


class Leave(Endpoint):
    def post(self, request: Request) -> Response:
        sessions.leave(entries.token(entries.body(request.data).get("token")))
        return Response({"left": True})


class Answers(Gatherable):
    def reply_to(self, bodies: list[dict[str, Any]]) -> list[dict[str, Any]]:
        batches = [_entries(body) for body in bodies]
        results = iter(recording.record([entry for batch in batches for entry in batch]))
        return [{"results": list(islice(results, len(batch)))} for batch in batches]


class Withdraw(Endpoint):
    def get(self, request: Request) -> Response:
        """What becomes of the backups of something that is erased now."""
        last = copies.last_copy()
        backups = "expire" if last.gone_at else "kept" if last.exists else "none"
        return Response({"backups": backups, "gone_at": last.gone_at})

    def post(self, request: Request) -> Response:
        if not erasure.withdraw(entries.text(entries.body(request.data).get("code"), "code", 200)):
            raise NotFound("unknown code")
        return Response({"erased": True})


def _study(slug: str, preview: str | None) -> Study:
    study = get_object_or_404(Study.objects.exclude(state=Study.State.DELETING), slug=slug)
    # A spoilt preview link must not turn a researcher into a participant who counts.
    if (preview or study.state == Study.State.DRAFT) and not recruitment.is_preview(study, preview):
        raise Http404
    return study


def _entries(body: dict[str, Any]) -> list[Any]:
    batch = body.get("entries")
    if not isinstance(batch, list) or len(batch) > entries.MAX_BATCH:
        raise Rejected(f"entries must be a list of at most {entries.MAX_BATCH}")
    return batch


def _params(body: dict[str, Any]) -> dict[str, str]:
    params = entries.mapping(body.get("params") or {}, "params")
    return {name: entries.text(value, "a parameter", 8000) for name, value in params.items()}


def _number(body: dict[str, Any], name: str) -> int | None:
    return None if body.get(name) is None else entries.whole(body[name], name, _MAX_NUMBER)


urlpatterns = [
    path("api/p/answers", Answers.as_view(), name="answers"),
    path("api/p/next", Next.as_view(), name="next"),
    path("api/p/finish", Finish.as_view(), name="finish"),
    path("api/p/leave", Leave.as_view(), name="leave"),
    path("api/p/withdraw", Withdraw.as_view(), name="erase"),
    path("api/p/<slug:slug>/", Describe.as_view(), name="describe"),
    path("api/p/<slug:slug>/join", Join.as_view(), name="join"),
    path("api/p/<slug:slug>/decline", Decline.as_view(), name="decline"),
]
