"""From answers to a published standard, for every task: pages, API, commands and the library.

Runs on SQLite in this process. `--times 1` is the size of the papers in `filling.SIZES`. Each
figure is taken with Wordjury's cache emptied, in a process that has already loaded its libraries.
"""

import argparse
import io
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from contextlib import redirect_stdout
from pathlib import Path

import django
import numpy as np
import pandas as pd

import wordjury
from wordjury.errors import InputError

KINDS = ["recall", "voting", "cardsort", "rating", "bestworst", "sentences"]
WARM_UP = 0.01  # of the papers' size


def timed(work, *arguments, **options):
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def show(name, seconds, more=""):
    print(f"{name:<60}{seconds:>9.4f} s  {more}", flush=True)


class Walk:
    """What a researcher does with one finished study."""

    def __init__(self, study, folder):
        from django.test import Client

        from survey.kinds import get_kind
        from wordjury_base import tokens

        self.study, self.user, self.folder = study, study.owner, folder
        self.task = get_kind(study.kind).task.family
        bearer = {"Authorization": f"Bearer {tokens.issue(self.user, study.slug)}"}
        self.admin = Client(SERVER_NAME="localhost")
        self.api = Client(SERVER_NAME="localhost", headers=bearer)
        self.admin.force_login(self.user, backend="django.contrib.auth.backends.ModelBackend")

    def measure(self, what, work, *arguments, **options):
        from django.core.cache import cache

        cache.clear()
        made, seconds = timed(work, *arguments, **options)
        show(f"{self.study.kind}: {what}", seconds)
        return made

    def get(self, what, client, path, **query):
        def fetch():
            reply = client.get(path, query)
            assert reply.status_code == 200, (path, reply.status_code)
            return reply.getvalue()

        return self.measure(what, fetch)

    def page(self, what, view, *arguments, **query):
        from django.urls import reverse

        path = reverse(f"admin:benchmarks_{view}", args=arguments)
        return self.get(what, self.admin, path, now=1, **query)

    def while_it_runs(self):
        pk = self.study.pk
        self.page("results page", "results", pk)
        self.page("results page, searched", "results", pk, q="an")
        if self.study.kind == "recall":
            self.page("curation page", "curate", pk)
            self.page("page that makes a vote", "make_voting", pk)
        if self.study.kind != "sentences":
            self.page("freezing page", "freeze", pk)

    def frozen(self):
        from benchmarks.freezing import freeze

        standard = self.measure("freeze", freeze, self.study, self.user)
        self.page("report page", "goldstandard_change", standard.pk)
        self.page("table page", "goldstandard_table", standard.pk)
        self.page("deposit page", "goldstandard_deposit", standard.pk)
        api = f"/api/v1/standards/{standard.pk}/"
        self.get("API report", self.api, api)
        self.get("API rows", self.api, f"{api}rows/")
        download = self.get("API download of the deposit", self.api, f"{api}download/")
        zipfile.ZipFile(io.BytesIO(download)).extract("standard.csv", self.folder)
        return standard

    def compared(self, standard):
        from benchmarks.importing import import_standard

        path = self.folder / "standard.csv"
        other = self.measure("import the standard", import_standard, path, owner=self.user)
        if standard.type.comparable:
            self.page("comparison page", "goldstandard_compare", standard.pk, **{"with": other.pk})
            api = f"/api/v1/standards/{standard.pk}/compare/"
            self.get("API comparison", self.api, api, other=other.pk)

    def from_a_file(self, *, commands):
        from benchmarks.background import import_file
        from benchmarks.holdings import holdings
        from survey.monitoring.exports import response_frames
        from wordjury.tables.write.writer import write_table

        path = self.folder / "judgments.csv"
        write_table(response_frames(self.study, refresh=False), path)
        self.measure("wordjury.analyse", wordjury.analyse, path, self.task, language="en")
        if commands:
            line = [sys.executable, "-m", "wordjury_site", "gold", self.task, path]
            line += ["--language", "en", "-o", self.folder / "gold.csv"]
            self.measure("wordjury gold", subprocess.run, line, check=True, capture_output=True)
        if self.task in holdings():
            upload = {"file": path.name, "data": path.read_bytes(), "user": self.user}
            about = {"holds": self.task, "language": "en"}
            try:
                self.measure("import the judgments", import_file, **upload, **about)
            except InputError as error:
                print(f"{self.study.kind}: import the judgments: refused: {error}")

    def all_the_way(self, *, commands=True):
        self.while_it_runs()
        if self.study.kind != "sentences":
            self.compared(self.frozen())
        self.from_a_file(commands=commands)


def filled(user, kind, times, slug):
    from perf import filling
    from survey.models import Tally

    study = filling.new_study(user, kind, times, slug=slug)
    trials = filling.fill(study)
    # Flags are worked out while a study runs, so that freezing finds them done.
    Tally.objects.filter(study=study).update(flagged_at=trials)
    print(f"{kind}: {trials:,} trials", flush=True)
    return study


def studies(folder, kinds, times):
    from django.contrib.auth.models import User

    from wordjury_base import installation

    installation.prepare()
    user = User.objects.create(username="perf", is_staff=True)
    for kind in kinds:
        with redirect_stdout(io.StringIO()):
            Walk(filled(user, kind, WARM_UP, f"small-{kind}"), folder).all_the_way(commands=False)
        Walk(filled(user, kind, times, kind), folder).all_the_way()


def suggestions(times, twice):
    """Junk words that are all alike. Those typed `twice` are targets, which is the hardest case."""
    from wordjury.tasks.recall.pool import pool_recall
    from wordjury.tasks.recall.suggestions import suggest_merges

    draw, count = random.Random(0), round(10_000 * times)
    words = ["junk" + "".join(draw.choices("qwertyuiop", k=6)) for _ in range(count)]
    words += words[: round(twice * count)]
    people = [f"p{number // 20}" for number in range(len(words))]
    frame = pd.DataFrame({"participant": people, "stimulus": "big", "response": words})
    candidates = pool_recall(frame, language="en").candidates
    suggest_merges(candidates.head(2000), language="en")  # Loads the word lists.
    work = threading.Thread(target=suggest_merges, args=[candidates], kwargs={"language": "en"})
    start, waits = time.perf_counter(), [0.0]
    work.start()
    while work.is_alive():
        waits.append(timed(time.sleep, 0.001)[1])
    waited = f"another thread waited {max(waits) * 1000:.0f} ms at most"
    name = f"suggestions for {count:,} junk words, {twice:.0%} of them given twice"
    show(name, time.perf_counter() - start, waited)


def quickest(work):
    """Its answer, and its least time in five runs, or in one if that takes over a second."""
    found, seconds = timed(work)
    if seconds < 1:
        seconds = min(timed(work)[1] for _ in range(5))
    return found, seconds


def beside(name, ours, peer, theirs, tolerance=1e-6):
    (found, seconds), (expected, peers) = quickest(ours), quickest(theirs)
    np.testing.assert_allclose(found, expected, atol=tolerance, err_msg=name)
    show(name, seconds, f"{peer} {peers:.4f} s: {peers / seconds:.1f} times")


def agreement(times):
    """On a complete table, which the peers need. krippendorff is handed it ready made."""
    import krippendorff
    import pingouin

    from wordjury.stats.alpha import krippendorff_alpha
    from wordjury.tasks.ratings.variance import estimate_variances

    draw, count, panel = np.random.default_rng(0), max(round(999 * times), 10), 50
    wide = (draw.uniform(0, 6, count) + draw.normal(0, 1, (panel, count))).round().clip(0, 6)
    raters, items = np.indices(wide.shape).reshape(2, -1)
    ratings = wide.ravel()
    long = pd.DataFrame({"item": items, "rater": raters, "rating": ratings})
    for level in ("interval", "ordinal"):
        beside(
            f"{level} alpha, {len(long):,} ratings",
            lambda level=level: krippendorff_alpha(items, ratings, level),
            "krippendorff",
            lambda level=level: krippendorff.alpha(wide, level_of_measurement=level),
        )
    beside(
        f"ICC(2,k), {len(long):,} ratings",
        lambda: estimate_variances(items, raters, ratings).reliability(panel),
        "pingouin",
        lambda: pingouin.intraclass_corr(long, "item", "rater", "rating")["ICC"].iloc[4],
    )


def choices(times):
    """choix has no model of the worst, so both fit the best choices, under the same prior.

    It would take minutes for more than 200 items.
    """
    import choix

    from wordjury.tasks.bestworst.choice_model import PRIOR_SD, Picks, fit_utilities

    draw, count = np.random.default_rng(0), max(round(200 * min(times, 1)), 8)
    sets = np.array([draw.choice(count, 4, replace=False) for _ in range(20 * count)])
    felt = draw.normal(size=count)[sets] + draw.gumbel(size=sets.shape)
    best = sets[np.arange(len(sets)), felt.argmax(axis=1)]
    listed = [(one, [*{*four} - {one}]) for one, four in zip(best, sets.tolist(), strict=True)]
    beside(
        f"choice model, {len(sets):,} choices among {count} items",
        lambda: fit_utilities([Picks.of(sets, best, 1)], count),
        "choix",
        lambda: choix.opt_top1(count, listed, alpha=1 / (2 * PRIOR_SD**2)),
        tolerance=1e-3,
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m perf.results", description=__doc__)
    parser.add_argument("--times", type=float, default=1)
    parts = ["suggestions", "peers", *KINDS]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    if "suggestions" in options.only:
        suggestions(options.times, twice=0)
        suggestions(options.times, twice=0.3)
    if "peers" in options.only:
        agreement(options.times)
        choices(options.times)
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(WORDJURY_DATA=folder, DJANGO_SETTINGS_MODULE="wordjury_site.settings")
        django.setup()
        studies(Path(folder), [kind for kind in KINDS if kind in options.only], options.times)


if __name__ == "__main__":
    main()
