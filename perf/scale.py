"""Joining, saving, admin pages, the API's lists, export, freezing and backup, on a large study.

Runs on SQLite in this process. `--times 1` is the paper's 608,000 votes.
"""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import django

STUDY_PAGES = ["change", "live", "items", "settings", "consent", "recruiting", "review"]
STUDY_PAGES += ["responses", "history", "delete"]
STANDARD_PAGES = ["change", "table", "versions", "compare", "history", "delete"]
LISTS = ["index", "survey_study_changelist", "benchmarks_goldstandard_changelist"]
LISTS += ["vectors_storedmodel_changelist", "vectors_leaderboard", "wordjury_base_job_changelist"]


def timed(work, *arguments, **options):
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def show(name, seconds, more=""):
    print(f"{name:<52}{seconds * 1000:>10,.1f} ms  {more}", flush=True)


def take_part(client, label):
    """The median of each call, over 20 people."""
    times = defaultdict(list)

    def call(name, path, **body):
        reply, seconds = timed(client.post, f"/api/p/{path}", body, "application/json")
        assert reply.status_code == 200, reply.content
        times[name].append(seconds)
        return reply.json()

    for _ in range(20):
        token = secrets.token_urlsafe(32)
        trials = call("join", "large/join", token=token, consent=1)["trials"]
        vote = {"token": token, "revision": 0, "vote": "no", "time_ms": 1500}
        votes = [vote | {"trial": trial["id"]} for trial in trials]
        call("save 20 votes", "answers", entries=votes[:20])
        call("save a vote", "answers", entries=votes[20:21])
        call("hand out a block", "next", token=token)
    for name, seconds in times.items():
        show(f"{name}, {label}", statistics.median(seconds))


def visit(client, path, **headers):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    reply, first = timed(client.get, path, **headers)
    with CaptureQueriesContext(connection) as queries:
        reply, again = timed(client.get, path, **headers)
    assert reply.status_code == 200, (path, reply.status_code)
    show(path[-52:], first, f"then {again * 1000:,.0f} ms, {len(queries)} queries")


def command(*arguments):
    """Its whole process, and that process's peak memory."""
    import psutil

    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "wordjury_site", *map(str, arguments)]
    with psutil.Popen(line, stdout=subprocess.DEVNULL) as process:
        while process.status() != psutil.STATUS_ZOMBIE:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        assert process.wait() == 0
    show(" ".join(map(str, arguments[:-1])), time.perf_counter() - start, f"{peak >> 20} MB")


def researchers_work(client, user, study):
    from django.urls import reverse

    from benchmarks.freezing import freeze
    from survey.monitoring import flagging
    from survey.participation.exclusion import exclude
    from wordjury_base import tokens

    show("flags for everybody (a job)", timed(flagging.refresh_flags, study)[1])
    for name in [
        *(f"survey_study_{page}" for page in STUDY_PAGES),
        "benchmarks_results",
        "benchmarks_freeze",
    ]:
        visit(client, reverse(f"admin:{name}", args=[study.pk]))
    show("exclude somebody", timed(exclude, study.participants.order_by("pk")[:1], "a reason")[1])
    standard, seconds = timed(freeze, study, user)
    show("freeze", seconds)
    for page in STANDARD_PAGES:
        visit(client, reverse(f"admin:benchmarks_goldstandard_{page}", args=[standard.pk]))
    for name in LISTS:
        visit(client, reverse(f"admin:{name}"))
    bearer = {"Authorization": f"Bearer {tokens.issue(user, 'perf')}"}
    lists = [f"studies/{study.pk}/{part}/" for part in ("items", "participants", "responses")]
    for path in ["studies/", *lists, "standards/", f"standards/{standard.pk}/rows/"]:
        visit(client, f"/api/v1/{path}", headers=bearer)


def measure(folder, times):
    from django.contrib.auth.models import User
    from django.test import Client

    from perf import filling
    from survey.design import studies
    from wordjury_base import installation

    installation.prepare()
    user, client = (
        User.objects.create(username="perf", is_staff=True),
        Client(SERVER_NAME="localhost"),
    )
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    study, seconds = timed(filling.new_study, user, "voting", times, "large")
    show("create the study", seconds)
    take_part(client, "empty")
    studies.delete_study(study)
    votes = filling.fill(study := filling.new_study(user, "voting", times, "large"))
    take_part(client, f"{votes:,} votes stored")
    researchers_work(client, user, study)
    command("study", "export", "large", "-o", folder / "votes.csv")
    command("backup", folder / "backup.zip")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=float, default=1)
    times = parser.parse_args().times
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(WORDJURY_DATA=folder, DJANGO_SETTINGS_MODULE="wordjury_site.settings")
        django.setup()
        measure(Path(folder), times)


if __name__ == "__main__":
    main()
