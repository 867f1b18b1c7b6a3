"""Threads for reading, writing and multiplying a model's rows."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from wordjury.builders.parallel import Workers, workers
from wordjury.machine import cores

_MOST_THREADS = 4


def threads() -> AbstractContextManager[Workers]:
    return workers(count=min(cores(), _MOST_THREADS))


@contextmanager
def multiplying_threads() -> Iterator[Workers]:
    """Each multiplies on its own cores, so that none idles while another does the rest."""
    from threadpoolctl import threadpool_limits

    count = min(cores(), _MOST_THREADS)
    with threadpool_limits(cores() // count, "blas"), workers(count=count) as team:
        yield team
