"""Transformers from Hugging Face or a folder. PyTorch is imported only when one is run."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ALL_LAYERS = "all"
POOLINGS = ("mean", "cls", "max", "lasttoken")
SINGLE = "float32"
PRECISIONS = (SINGLE, "bfloat16")
# `owner/name`, and optionally `@` and a branch, a tag or a commit.
HUB_NAME = re.compile(r"(?a)(?P<repository>\w[\w.-]*(?:/\w[\w.-]*)?)(?:@(?P<revision>\w[\w.-]*))?")


def is_encoder_folder(path: Path) -> bool:
    return any((path / name).is_file() for name in ("config.json", "modules.json"))


@contextmanager
def loading() -> Iterator[None]:
    """Pause the garbage collector, which would take a quarter of the time to import PyTorch."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This files the new objects as long-lived, without a sweep through them.
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()
