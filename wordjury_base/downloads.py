"""Replies that a browser saves and never shows as a page."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.http import FileResponse, Http404, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

# Figures style themselves inline. Nothing in a download may run or load anything.
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def table_response(
    frames: "DataFrame | Iterable[DataFrame]", filename: str
) -> StreamingHttpResponse:
    """Stream one table, or its chunks, as CSV."""
    from wordjury.tables.write.writer import csv_chunks

    return stream_response(csv_chunks(frames), filename, "text/csv; charset=utf-8")


def stream_response(
    chunks: Iterable[bytes], filename: str, content_type: str | None = None
) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, headers=_headers(filename, content_type))


def workbook_response(frames: "DataFrame | Iterable[DataFrame]", filename: str) -> HttpResponse:
    """One table, or its chunks, as an Excel workbook."""
    from wordjury.tables.write.writer import xlsx_bytes

    return bytes_response(xlsx_bytes(frames), filename, _XLSX)


def bytes_response(
    data: bytes | str, filename: str, content_type: str | None = None
) -> HttpResponse:
    return HttpResponse(data, headers=_headers(filename, content_type))


def file_response(path: Path, filename: str) -> FileResponse:
    """Stream a stored file, such as a model."""
    headers = _headers(filename, "application/octet-stream")
    response = FileResponse(path.open("rb"), headers=headers)
    response["Content-Disposition"] = headers["Content-Disposition"]
    response.block_size = 2**20
    return response


def figure_response(figure: "Figure", format: str, filename: str) -> HttpResponse:
    """The figure as `svg`, `png` or `pdf`; `filename` gets that ending if it lacks it."""
    from wordjury.figures import FORMATS, figure_bytes

    if format not in FORMATS:
        raise Http404
    name = f"{filename.removesuffix(f'.{format}')}.{format}"
    return bytes_response(figure_bytes(figure, format), name)


def _headers(filename: str, content_type: str | None) -> dict[str, Any]:
    name = "".join(c if c.isprintable() and c not in '/\\"' else "_" for c in filename)
    return {
        "Content-Type": content_type or mimetypes.guess_type(name)[0] or "application/octet-stream",
        "Content-Disposition": content_disposition_header(True, name),
        "Content-Security-Policy": _POLICY,
    }
