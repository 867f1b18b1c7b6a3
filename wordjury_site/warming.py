"""Imports that researchers' pages need, done while nobody waits for them.

Together they take over a second, which would otherwise delay either the start of a web process
or each page's first request. Participants' pages need none of them.
"""

import gc
import pkgutil
import threading
from importlib import import_module

from django.conf import settings

DELAY_SECONDS = 1  # The process starts to answer first.
PACKAGES = ("wordjury.tables", "wordjury.tasks", "wordjury.standards", "wordjury.scoreboard")
MODULES = ("pyarrow.dataset", "pyarrow.parquet", "wordjury.spaces.neighbours")


def start() -> None:
    if settings.SIDE != "tunnel":  # Only participants come through a tunnel.
        timer = threading.Timer(DELAY_SECONDS, warm_up)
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
