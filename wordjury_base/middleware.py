"""What every request passes through."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.handlers.base import BaseHandler
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.template.defaultfilters import filesizeformat

from wordjury_base.problems import problem

Handler = Callable[[HttpRequest], HttpResponseBase]

PARTICIPANT_PATHS = ("/s/", "/api/p/")
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def client_address(request: HttpRequest) -> str:
    return request.META.get("REMOTE_ADDR", "")


def forwarded_address(get_response: Handler) -> Handler:
    """Behind a proxy, make REMOTE_ADDR the visitor's address."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if settings.BEHIND_PROXY and (chain := request.META.get("HTTP_X_FORWARDED_FOR")):
            # Only the last entry is the proxy's own; the visitor can write the others.
            request.META["REMOTE_ADDR"] = chain.rpartition(",")[2].strip()
        return get_response(request)

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    """No inline script or style, and nothing from another host. Downloads set a stricter one."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


class CompressPages(GZipMiddleware):
    """Compress pages and JSON, but neither short replies nor downloads: it would slow both."""

    sizes = range(1400, 2**23)

    def process_response(self, request: HttpRequest, response: Any) -> HttpResponseBase:
        if response.streaming or len(response.content) not in self.sizes:
            return response
        return super().process_response(request, response)


class ParticipantShortcut(BaseHandler):
    """Send participants straight to their view, past sessions, users, CSRF and messages.

    They carry a token instead of a cookie, so none of that applies to them.
    """

    _view_middleware: list[Any] = []
    _template_response_middleware: list[Any] = []
    _exception_middleware: list[Any] = []

    def __init__(self, get_response: Handler) -> None:
        self.rest_of_chain = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        path = request.path_info
        # A study's link without its last slash takes the long way, which redirects it.
        if not path.startswith(PARTICIPANT_PATHS) or (path[:3] == "/s/" and path[-1] != "/"):
            return self.rest_of_chain(request)
        request.get_host()  # Refuses a host name that is not ours.
        refusal = _refuse_size(request, settings.MAX_ANONYMOUS_BYTES)
        return refusal or self._get_response(request)  # type: ignore[attr-defined]


def limit_uploads(get_response: Handler) -> Handler:
    """Refuse an oversized body before any of it is read. Only researchers may send large ones."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        # The API checks its token before it reads the body.
        large = request.path_info.startswith("/api/v1/") or (
            request.method == "POST" and request.user.is_authenticated
        )
        limit = settings.MAX_UPLOAD_BYTES if large else settings.MAX_ANONYMOUS_BYTES
        return _refuse_size(request, limit) or get_response(request)

    return middleware


def hold_uploads(get_response: Handler) -> Handler:
    """Make the folder for arriving files, and clear it of one that was broken off."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.content_type != "multipart/form-data":
            return get_response(request)
        Path(settings.FILE_UPLOAD_TEMP_DIR).mkdir(exist_ok=True)
        response = get_response(request)
        for handler in request.upload_handlers:
            handler.upload_interrupted()
        return response

    return middleware


def _refuse_size(request: HttpRequest, limit: int) -> HttpResponse | None:
    length = str(request.META.get("CONTENT_LENGTH") or "")
    if not length.isdecimal() or int(length) <= limit:
        return None
    advice = f"The limit for this request is {filesizeformat(limit)}."
    return problem(request, 413, "Too large", advice)
