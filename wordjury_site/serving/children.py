"""What runs in the processes that `serve` starts. None of them outlives it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any


def load_site() -> Any:
    """The application of a web process."""
    end_with_parent()
    _limit_waiting()
    from wordjury_site.wsgi import application  # first, because it loads the apps

    # isort: split
    from wordjury_site import warming
    from wordjury_site.serving.gateway import Gateway

    warming.start()
    return Gateway(application)


def _limit_waiting() -> None:
    """A writer that never finishes would otherwise take up every thread, one by one."""
    from django.conf import settings

    settings.WRITE_WAIT_SECONDS = settings.REQUEST_WAIT_SECONDS


def do_job(pk: int) -> None:
    """A job has a process to itself, which gives its memory back and can be stopped at any time."""
    if sys.platform != "win32":
        os.setsid()  # Whatever the job starts can then be ended with it.
        os.nice(5)
    end_with_parent(lambda: kill_group(os.getpid()))
    import django

    django.setup()
    from wordjury_base import jobs
    from wordjury_base.models import Job

    jobs.run(Job.objects.get(pk=pk))


def do_daily_backup() -> None:
    if sys.platform != "win32":
        os.nice(5)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback.
    end_with_parent()
    import django

    django.setup()
    from wordjury_site.backups.daily import back_up_if_due

    back_up_if_due()


def kill_group(pid: int) -> None:
    """End a child's process group, where the system has them."""
    if sys.platform != "win32":
        with suppress(OSError):  # It has ended already.
            os.killpg(pid, signal.SIGKILL)


def end_with_parent(first: Callable[[], None] = lambda: None) -> None:
    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            first()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
