"""Imports that researchers' pages need, done while nobody waits for them.

Together they take about a second, which would otherwise delay either the start of a web process
or each page's first request. Participants are not held back: the few calls that need one of them,
such as finishing, import it themselves.
"""

import gc
import pkgutil
import threading
from importlib import import_module
from typing import Any

from django.conf import settings
from django.core.signals import request_started

DELAY_SECONDS = 1  # The process starts to answer first.
PACKAGES = ("wordjury.tables", "wordjury.tasks", "wordjury.standards", "wordjury.scoreboard")
MODULES = ("pyarrow.dataset", "pyarrow.parquet", "wordjury.spaces.neighbours")

_warming = threading.Lock()
_begun = threading.Event()


def start() -> None:
    if settings.SIDE == "tunnel":  # Only participants come this way.
        return
    request_started.connect(_before_researchers_page)
    timer = threading.Timer(DELAY_SECONDS, _warm_up_once)
    timer.daemon = True
    timer.start()


def warm_up() -> None:
    from wordjury.figures import figure_bytes, new_figure

    for package in map(import_module, PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    for name in MODULES:
        import_module(name)
    figure_bytes(new_figure()[0], "svg")  # Loads matplotlib and its fonts.
    gc.freeze()  # Or a participant would wait for each sweep through all that was imported.


def _before_researchers_page(environ: dict[str, Any], **_: Any) -> None:
    """An early page waits: a thread that imports what another is importing may get half of it."""
    path = environ["PATH_INFO"]
    if path.startswith(("/admin/", "/api/v1/")) and path != "/admin/login/":
        _warm_up_once()


def _warm_up_once() -> None:
    with _warming:
        if not _begun.is_set():
            _begun.set()
            warm_up()
