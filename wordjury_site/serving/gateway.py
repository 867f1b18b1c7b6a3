"""How a request gets from the server's event loop (RSGI) to a thread that runs the site (WSGI).

Django's own ASGI handler would store any stranger's whole body before a guard could refuse it,
and start a thread, with a database connection, for every request.
"""

import asyncio
import io
import sys
import time
from collections.abc import Awaitable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import connection
from granian.rsgi.types import RSGIProtocolClosed, RSGIProtocolError, RSGIReadError

from survey.participation import signed_links
from survey.participation.endpoints import GATHERED_PATHS
from wordjury_base.middleware import PARTICIPANT_PATHS
from wordjury_site.serving.gathering import Environ, Gatherer, Response

THREADS = 64
# Participants share few threads: a writer that had to win Python's lock from many after every
# statement would keep the database waiting.
LANES = {"sqlite": 1, "postgresql": 2}
# The longest wait for a small body, for the next piece of a large one, and for a reader.
SILENCE_SECONDS = 60
QUEUE_SECONDS = 20
_GONE = (TimeoutError, RSGIProtocolClosed, RSGIProtocolError, RSGIReadError)


class Gateway:
    """A request takes a thread only once it has arrived, so a silent sender holds up nobody.

    Only a researcher's large upload is read by its thread; a stranger's is refused unread.
    """

    def __init__(self, site: Any) -> None:
        self.site = site
        self.threads = ThreadPoolExecutor(THREADS)
        self.lanes = ThreadPoolExecutor(LANES[connection.vendor], "lane", _keep_connection)
        self.gatherers = {path: Gatherer(self._ask) for path in GATHERED_PATHS}

    async def __call__(self, scope: Any, protocol: Any) -> None:
        length = int(scope.headers.get("content-length") or 0)
        with suppress(*_GONE):
            if scope.headers.get("transfer-encoding"):
                await self._hand_on_chunks(scope, protocol)
            elif length <= settings.MAX_ANONYMOUS_BYTES:
                body = await _in_time(protocol.read()) if length else b""
                await self._hand_on_whole(scope, protocol, body)
            else:
                upload = _Upload(protocol.reader())
                environ = _environ(scope, io.BufferedReader(upload))
                await self._hand_on(self.threads, environ, _Reply(protocol))
                await _in_time(upload.discard_rest())

    async def _hand_on_chunks(self, scope: Any, protocol: Any) -> None:
        """Some tunnels drop a body's length, and Django would then read none of it."""
        body, reader, ended = bytearray(), protocol.reader(), False
        async with asyncio.timeout(SILENCE_SECONDS):
            while not ended and len(body) <= settings.MAX_ANONYMOUS_BYTES:
                piece, ended = await reader.read()
                body += piece
        if ended:
            await self._hand_on_whole(scope, protocol, bytes(body))
        else:
            protocol.write_bytes(411, [], b"A body over 1 MB needs a Content-Length header.")

    async def _hand_on_whole(self, scope: Any, protocol: Any, body: bytes) -> None:
        reply = _Reply(protocol)
        environ = _environ(scope, io.BytesIO(body)) | {"CONTENT_LENGTH": str(len(body))}
        gatherer = self.gatherers.get(scope.path)
        if gatherer and (response := await gatherer.respond(environ, body, reply.deadline)):
            protocol.write_bytes(response.status, response.headers, response.content)
        else:
            await self._hand_on(self._pool_for(scope.path, body), environ, reply)

    def _pool_for(self, path: str, body: bytes) -> Executor:
        may_wait_for_prolific = signed_links.TOKEN.encode() in body
        if path.startswith(PARTICIPANT_PATHS) and not may_wait_for_prolific:
            return self.lanes
        return self.threads

    async def _hand_on(self, pool: Executor, environ: Environ, reply: "_Reply") -> None:
        await reply.loop.run_in_executor(pool, self._answer, environ, reply)

    async def _ask(self, environ: Environ) -> Response:
        kept = _KeptReply()
        await self._hand_on(self.lanes, environ, _Reply(kept))
        return kept.response

    def _answer(self, environ: Environ, reply: "_Reply") -> None:
        if time.monotonic() > reply.deadline:
            reply.protocol.write_bytes(503, [("Retry-After", "2")], b"")
            return
        response = self.site(environ, reply.start)
        try:
            if getattr(response, "streaming", False):
                reply.stream(response)
            else:
                reply.send(b"".join(response))
        finally:
            if hasattr(response, "close"):
                response.close()


class _Reply:
    """Made in the event loop, and used by the request's thread."""

    def __init__(self, protocol: Any) -> None:
        self.protocol = protocol
        self.loop = asyncio.get_running_loop()
        self.deadline = time.monotonic() + QUEUE_SECONDS

    def start(self, status: str, headers: list[tuple[str, str]]) -> None:
        self.status = int(status[:3])
        self.headers = [(name, value.strip()) for name, value in headers]

    def send(self, content: bytes) -> None:
        self.protocol.write_bytes(self.status, self.headers, content)

    def stream(self, pieces: Iterable[bytes]) -> None:
        writer = self.protocol.writer(self.status, self.headers)
        try:
            for piece in pieces:
                asyncio.run_coroutine_threadsafe(self._write(writer, piece), self.loop).result()
        except BaseException:
            writer.abort()  # Otherwise half an export would look like a whole one.
            raise

    async def _write(self, writer: Any, piece: bytes) -> None:
        await _in_time(writer.write_bytes(piece))


class _KeptReply:
    """Stands in for a browser's connection, and keeps what is written to it."""

    def write_bytes(self, status: int, headers: list[tuple[str, str]], content: bytes) -> None:
        self.response = Response(status, headers, content)


class _Upload(io.RawIOBase):
    """A large body, as a file that the request's thread reads while it arrives."""

    def __init__(self, reader: Any) -> None:
        self.reader = reader
        self.loop = asyncio.get_running_loop()
        self.piece = io.BytesIO()
        self.ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self.piece.readinto(buffer)) and not self.ended:
            try:
                asyncio.run_coroutine_threadsafe(self._receive(), self.loop).result()
            except _GONE as error:
                self.ended = True
                raise ConnectionError("the upload was broken off") from error
        return count

    async def discard_rest(self) -> None:
        """A browser shows a refusal only if it could finish sending."""
        while not self.ended:
            await self._receive()

    async def _receive(self) -> None:
        piece, self.ended = await _in_time(self.reader.read())
        self.piece = io.BytesIO(piece)


async def _in_time(step: Awaitable[Any]) -> Any:
    async with asyncio.timeout(SILENCE_SECONDS):
        return await step


def _environ(scope: Any, body: Any) -> Environ:
    host, _, port = scope.server.rpartition(":")
    environ = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string,
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        if "_" in name:  # X_Forwarded_For would pass for the proxy's own header.
            continue
        key = name.upper().replace("-", "_")
        if key not in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            key = f"HTTP_{key}"
        environ[key] = f"{environ[key]},{value}" if key in environ else value
    return environ


def _keep_connection() -> None:
    connection.settings_dict = {**connection.settings_dict, "CONN_MAX_AGE": None}
