"""A study of each kind, from creating to deleting it, through the admin, the API and the command.

`--times 1` is the papers' size, such as 608,000 votes. It runs in this process, and each page is
timed at first sight. perf/results.py measures what comes after the answers.
"""

import argparse
import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path

import django

KINDS = ["recall", "voting", "cardsort", "rating", "bestworst", "sentences"]
PARTS = ["create", "rehearse", "pages", "export", "exclude", "delete"]
PAGES = ["change", "live", "items", "settings", "wording", "consent", "recruiting", "review"]
PAGES += ["pay", "responses", "rehearse", "history", "delete"]
EXCLUDED = 0.15


def show(name, seconds, more=""):
    print(f"{name:<62}{seconds * 1000:>10,.1f} ms  {more}", flush=True)


class Researcher:
    """Does things to studies of one kind, and prints how long each took."""

    def __init__(self, user, kind, folder, asked):
        from django.test import Client

        from wordjury_base import tokens

        self.user, self.kind, self.folder, self.asked = user, kind, folder, asked
        self.clock = time.process_time if asked.cpu else time.perf_counter
        self.browser = Client(SERVER_NAME="localhost")
        self.browser.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        bearer = {"Authorization": f"Bearer {tokens.issue(user, kind)}"}
        self.program = Client(SERVER_NAME="localhost", headers=bearer)
        self.study = None

    @contextmanager
    def timing(self, what):
        """What is added to the list that it gives is printed after the time."""
        start, notes = self.clock(), []
        yield notes
        show(f"{self.kind}: {what}", self.clock() - start, ", ".join(notes))

    def request(self, what, send, path, *data, status=200):
        with self.timing(what):
            reply = send(path, *data)
            assert reply.status_code == status, (path, reply.status_code, reply.content[:2000])
            if reply.streaming:
                reply.lines = sum(chunk.count(b"\n") for chunk in reply)
        return reply

    def address(self, view, *arguments):
        from django.urls import reverse

        return reverse(f"admin:survey_study_{view}", args=[self.study.pk, *arguments])

    def page(self, view, *arguments):
        return self.request(f"page {view}", self.browser.get, self.address(view, *arguments))

    def press(self, what, view, data):
        self.request(f"{what}, admin", self.browser.post, self.address(view), data, status=302)

    def fetch(self, part):
        return self.request(f"API {part}", self.program.get, self.resource(part))

    def send(self, what, path, body, status=204):
        self.request(
            f"{what}, API", self.program.post, path, body, "application/json", status=status
        )

    def resource(self, part):
        return f"/api/v1/studies/{self.study.pk}/{part}"

    def command(self, what, *arguments):
        """Its whole process, and that process's peak memory."""
        import psutil

        start, peak = time.perf_counter(), 0
        line = [sys.executable, "-m", "wordjury_site", *map(str, arguments)]
        with psutil.Popen(line, stdout=subprocess.DEVNULL) as process:
            while process.status() != psutil.STATUS_ZOMBIE:
                peak = max(peak, process.memory_info().rss)
                time.sleep(0.02)
            seconds = sum(process.cpu_times()[:2]) if self.asked.cpu else None
            assert process.wait() == 0
        seconds = seconds or time.perf_counter() - start
        show(f"{self.kind}: {what}, command", seconds, f"{peak >> 20} MB")

    def create(self):
        from perf import filling
        from survey.design.item_lists import listed_items
        from survey.models import Study

        items = filling.item_list(self.kind, self.asked.times)
        what, file = f"create with {len(items):,} items", self.folder / "items.csv"
        items.to_csv(file, index=False)
        self.command(what, "study", "create", self.kind, file, "--slug", f"{self.kind}-command")
        body = {"kind": self.kind, "slug": f"{self.kind}-api", "items": items.to_dict("records")}
        self.send(what, "/api/v1/studies/", body, status=201)
        self.create_in_admin(what, file)
        self.study = Study.objects.get(slug=f"{self.kind}-admin")
        key = listed_items(self.study).filter(role="real").first().key
        self.press("remove an item", "remove_item", {"key": key})
        self.page("items_csv")
        design = self.fetch("design/").json()
        self.send("load a design", "/api/v1/studies/load/", design, status=201)

    def create_in_admin(self, what, file):
        from django.urls import reverse

        from survey.kinds import get_kind

        path = f"{reverse('admin:survey_study_add')}?preset={self.kind}"
        data = {"title": "Large", "slug": f"{self.kind}-admin", "language": "en", "checks": "on"}
        data |= {"panel": 10, "share_size": get_kind(self.kind).share_size}
        upload = BytesIO(file.read_bytes())
        upload.name = file.name
        page = self.request("preview the items", self.browser.post, path, data | {"file": upload})
        shown = page.text.partition('name="shown" value="')[2].partition('"')[0]
        data |= {"shown": shown, "save": ""}
        self.request(f"{what}, admin", self.browser.post, path, data, status=302)

    def rehearse(self):
        from perf import filling
        from survey.simulation.rehearsal import rehearse

        study = filling.new_study(self.user, self.kind, self.asked.times, f"{self.kind}-rehearsal")
        with self.timing("rehearse with 30 people") as notes:
            notes.append(f"{rehearse(study, 30, careless=0.1).acknowledged:,} judgments")

    def fill(self):
        from perf import filling

        sizes = {"times": self.asked.times, "panel_times": self.asked.panel_times}
        self.study = filling.new_study(self.user, self.kind, **sizes)
        with self.timing("(filling it)") as notes:
            self.trials = filling.fill(self.study)
            notes.append(f"{self.trials:,} trials")

    def pages(self):
        from django.urls import reverse

        from survey.monitoring import flagging

        for view in PAGES:
            self.page(view)
        with self.timing("flags for everybody (a job)"):
            flagging.refresh_flags(self.study)
        self.page("participant", self.study.participants.first().pseudonym)
        self.request("list of studies", self.browser.get, reverse("admin:survey_study_changelist"))
        for part in ("", "progress/", "items/", "participants/", "responses/"):
            self.fetch(part)
        self.fetch(f"responses/?after={self.trials // 2}")
        if self.kind == "voting":
            self.take_part()

    def take_part(self):
        """The median of each call, over 20 people."""
        times = defaultdict(list)

        def call(name, path, **body):
            start = self.clock()
            reply = self.browser.post(f"/api/p/{path}", body, "application/json")
            times[name].append(self.clock() - start)
            assert reply.status_code == 200, reply.content
            return reply.json()

        for _ in range(20):
            token = secrets.token_urlsafe(32)
            session = call("join", f"{self.study.slug}/join", token=token, consent=1)
            if "trials" not in session:  # A small study is full by now.
                break
            vote = {"token": token, "revision": 0, "vote": "no", "time_ms": 1500}
            votes = [vote | {"trial": trial["id"]} for trial in session["trials"]]
            call("save 20 votes", "answers", entries=votes[1:21])
            call("save a vote", "answers", entries=votes[:1])
            call("hand out a block", "next", token=token)
        for name, seconds in times.items():
            show(f"{self.kind}: {name}", statistics.median(seconds))

    def export(self):
        from survey.admin.responses import MAX_IN_WORKBOOK
        from survey.kinds import get_kind
        from survey.monitoring import flagging

        flagging.catch_up(self.study)
        answers = get_kind(self.kind).answer_model.objects.filter(trial__study=self.study).count()
        assert self.page("responses_csv").lines == answers + 1
        assert self.fetch("responses/?format=csv").lines == answers + 1
        export = ["study", "export", self.study.slug, "-o"]
        self.command("export CSV", *export, self.folder / "responses.csv")
        if answers <= MAX_IN_WORKBOOK:
            self.page("responses_xlsx")
        elif answers < 2**20:
            self.command("export xlsx", *export, self.folder / "responses.xlsx")
        for view in ("participants_csv", "participants_xlsx", "payments_csv"):
            self.page(view)
        if self.kind == "voting":
            self.command("back up", "backup", self.folder / "backup.zip")
            (self.folder / "backup.zip").unlink()

    def exclude(self):
        from survey.models import Study

        people = self.study.participants.filter(status="finished").order_by("pseudonym")
        names = list(people.values_list("pseudonym", flat=True))
        names = names[: max(round(len(names) * EXCLUDED), 1)]
        what = f"{len(names):,} people"
        with self.checked(excluded=names):
            self.press(f"exclude {what}", "review", {"do": "exclude", "reason": "-", "who": names})
        self.send(f"keep {what}", self.resource("keep/"), {"participants": names})
        people.update(flags={})
        people.filter(pseudonym__in=names).update(flags={"away": "Was away."}, cleared=[])
        Study.objects.filter(pk=self.study.pk).update(exclusion_rules=["away"])
        self.press(f"exclude {what} by rule", "apply_rules", {})
        self.press(f"keep {what}", "review", {"do": "keep", "who": names})
        self.shrink_panel()
        body = {"participants": names, "reason": "-"}
        with self.checked(excluded=names):
            self.send(f"exclude {what} from full panels", self.resource("exclude/"), body)
        with self.checked(excluded=[]):
            self.send(f"keep {what} in full panels", self.resource("keep/"), body)

    def shrink_panel(self):
        """So that surplus answers wait for every place that comes free."""
        from django.db import transaction

        from survey.models import Study
        from survey.participation import counting
        from survey.participation.terms import lock

        self.study.panel = max(round((self.study.panel - 2) * (1 - EXCLUDED)), 1)
        with transaction.atomic():
            Study.objects.filter(pk=self.study.pk).update(panel=self.study.panel)
            counting.recount(lock(self.study.pk), self.study.items.values_list("pk", flat=True))

    @contextmanager
    def checked(self, excluded):
        """Afterwards, the items' figures must be those of the trials."""
        from django.db.models import Max, Sum

        with self.participant_waiting():
            yield
        counted = self.study.trials.filter(standing="counted")
        assert not counted.filter(participant__pseudonym__in=excluded).exists()
        assert counted.count() == self.study.items.aggregate(all=Sum("counted"))["all"]
        fullest = self.study.items.filter(role="real").aggregate(most=Max("counted"))["most"]
        assert fullest <= self.study.panel

    @contextmanager
    def participant_waiting(self):
        """Takes the study's lock again and again meanwhile, as answers do."""
        from django.db import connection, transaction

        from survey.participation.terms import lock

        done, waits = threading.Event(), [0]

        def knock():
            while not done.wait(0.05):
                start = time.perf_counter()
                with suppress(LookupError), transaction.atomic():  # It may have been deleted.
                    lock(self.study.pk)
                waits.append(time.perf_counter() - start)
            connection.close()

        (thread := threading.Thread(target=knock)).start()
        try:
            yield
        finally:
            done.set()
            thread.join()
        if not self.asked.cpu:
            show(f"{self.kind}:   a participant's longest wait meanwhile", max(waits))

    def delete(self):
        from survey.participation import erasure

        first, code = self.study.participants.order_by("pk")[0], erasure.withdrawal_code(self.kind)
        first.withdrawal = erasure.withdrawal_digest(code)
        first.save(update_fields=["withdrawal"])
        with self.timing("somebody withdraws"):
            assert erasure.withdraw(code)
        with self.participant_waiting():
            self.press("delete the study", "delete", {"name": self.study.title})


def measure(folder, asked):
    from django.contrib.auth.models import User
    from django.db import connection
    from django.urls import reverse

    from wordjury_base import installation
    from wordjury_site.warming import warm_up

    installation.prepare()
    warm_up()  # as a web process does once it has started
    user = User.objects.create(username="perf", is_staff=True)
    for kind in asked.kinds:
        researcher = Researcher(user, kind, folder, asked)
        researcher.browser.get(reverse("admin:index"))
        on_a_filled_study = [part for part in PARTS[2:] if part in asked.parts]
        for part in (part for part in PARTS[:2] if part in asked.parts):
            getattr(researcher, part)()
        if on_a_filled_study:
            researcher.fill()
        for part in on_a_filled_study:
            getattr(researcher, part)()
    connection.close()


def main():
    parser = argparse.ArgumentParser(prog="python -m perf.scale", description=__doc__)
    add = parser.add_argument
    add("--times", type=float, default=1, help="the papers' number of items")
    add("--panel-times", type=float, default=1, help="the papers' number of people for each item")
    add("--kinds", nargs="+", choices=KINDS, default=KINDS)
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--postgres", action="store_true", help="on a throwaway PostgreSQL server, not SQLite")
    add("--cpu", action="store_true", help="processor time, for a machine that is not idle")
    asked = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ.pop("DATABASE_URL", None)
        if asked.postgres:
            from tests.postgres import Postgres

            os.environ["DATABASE_URL"] = stack.enter_context(Postgres()).url
        os.environ.update(WORDJURY_DATA=folder, DJANGO_SETTINGS_MODULE="wordjury_site.settings")
        django.setup()
        measure(Path(folder), asked)


if __name__ == "__main__":
    main()
