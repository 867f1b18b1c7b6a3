"""Participants' calls that arrive together go to the site as one request, and so into one commit.

Nobody waits for company: a batch is whatever arrived while the one before was being stored.
`survey.participation.endpoints.Gatherable` is the other end.
"""

import asyncio
import io
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

from django.utils.text import compress_string

from survey.participation.endpoints import GATHERED_BODIES
from wordjury_base.middleware import CompressPages

Environ = dict[str, Any]

# These bound the time for which one batch keeps the study's lock.
MOST_CALLS = 64
MOST_BYTES = 48_000
# All that the site's guards read of such a call. Only calls that agree on it share a batch.
_GUARDED = (
    "REQUEST_METHOD",
    "PATH_INFO",
    "CONTENT_TYPE",
    "HTTP_HOST",
    "HTTP_X_FORWARDED_PROTO",
    "SERVER_NAME",
    "SERVER_PORT",
    "wsgi.url_scheme",
)


class Response(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    content: bytes


@dataclass(slots=True)
class _Call:
    body: bytes
    guarded: Environ
    deadline: float
    response: asyncio.Future[Response | None]


class Gatherer:
    """For one endpoint, in the event loop. `ask` has the site answer a request."""

    def __init__(self, ask: Callable[[Environ], Awaitable[Response]]) -> None:
        self.ask = ask
        self.queue: deque[_Call] = deque()
        self.sending: asyncio.Task[None] | None = None

    async def respond(self, environ: Environ, body: bytes, deadline: float) -> Response | None:
        """None if the call must go to the site alone. Each of them can be repeated safely."""
        if environ.get("CONTENT_TYPE") != "application/json" or len(body) > MOST_BYTES:
            return None
        guarded = {name: environ[name] for name in _GUARDED if name in environ}
        call = _Call(body, guarded, deadline, asyncio.get_running_loop().create_future())
        self.queue.append(call)
        if self.sending is None or self.sending.done():
            self.sending = asyncio.create_task(self._send_all())
        response = await call.response
        takes_gzip = "gzip" in environ.get("HTTP_ACCEPT_ENCODING", "")
        return _compressed(response) if response and takes_gzip else response

    async def _send_all(self) -> None:
        while self.queue:
            batch = self._next_batch()
            try:
                responses = await self._send(batch)
            except Exception:  # Alone, the call at fault fails again, and is logged.
                responses = []
            for call, response in zip_longest(batch, responses):
                if not call.response.done():  # It is cancelled if the caller has gone.
                    call.response.set_result(response)

    def _next_batch(self) -> list[_Call]:
        batch = [self.queue.popleft()]
        size = len(batch[0].body)
        while self.queue and len(batch) < MOST_CALLS:
            size += len(self.queue[0].body)
            if size > MOST_BYTES or self.queue[0].guarded != batch[0].guarded:
                break
            batch.append(self.queue.popleft())
        return batch

    async def _send(self, batch: list[_Call]) -> list[Response]:
        """No responses if the batch was refused, since the fault may be one caller's alone."""
        if time.monotonic() > batch[0].deadline:
            return []
        bodies = {"wsgi.input": io.BytesIO(), GATHERED_BODIES: [call.body for call in batch]}
        response = await self.ask(batch[0].guarded | bodies)
        if response.status == 503:
            return [response] * len(batch)
        if response.status != 200:
            return []
        lines = response.content.split(b"\n")
        return [Response(200, response.headers, line) for line in lines]


def _compressed(response: Response) -> Response:
    """As the site would have, had the call come alone."""
    if len(response.content) not in CompressPages.sizes:
        return response
    content = compress_string(response.content, max_random_bytes=CompressPages.max_random_bytes)
    return Response(response.status, [*response.headers, ("Content-Encoding", "gzip")], content)
