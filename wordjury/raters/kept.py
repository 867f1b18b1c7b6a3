"""Every reply is kept as it arrives, so that no call is paid for twice."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from wordjury.progress import Progress
from wordjury.sources.store import Store


class KeptReplies(Store):
    """The replies of one model under one set of settings, by the text that it was sent."""

    def __init__(self, *identity: object) -> None:
        super().__init__("replies", identity, "the replies cannot be kept ({error})")

    @contextmanager
    def turn(self, progress: Progress) -> Iterator[None]:
        """Two runs that ask one model take turns, and the second finds the first one's replies."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path.with_suffix(".lock"))
        while not lock.is_locked:
            try:
                lock.acquire(timeout=0.5)
            except Timeout:
                progress("Waiting for another run that asks the same model", None)
        try:
            yield
        finally:
            lock.release()
