"""The researcher's side: tables beside pandas, the pages of models, uploads, backups and starts.

`--times 1` is 10 models by 10 standards, 200,000 vectors and 608,000 votes. `--times 10` is 30 by
40, with a million vectors and ten times the rows and votes. Each first sight has a fresh server.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np

from perf import workbench_tables
from tests.installations import Installation, wait_until
from wordjury import VectorModel
from wordjury.spaces.export import word2vec_chunks

PARTS = ["tables", "pages", "commands"]
VECTORS = 200_000
SIGNING_IN_SECONDS = 3  # between a server's start and the first page
_MODELS, _RESULTS = "/admin/vectors/storedmodel/", "/admin/vectors/evaluation/"
PAGES = {
    "home": "/admin/",
    "models": _MODELS,
    "a model": _MODELS + "{model}/change/",
    "neighbours in the large model": _MODELS + "neighbours/?word=word5&model={large}",
    "a result on pairs": _RESULTS + "{rated_result}/",
    "its chart": _RESULTS + "{rated_result}/chart.svg",
    "a result on synonyms": _RESULTS + "{voted_result}/",
    "leaderboard": _RESULTS,
    "leaderboard, every figure as CSV": _RESULTS + "scores.csv",
    "leaderboard as LaTeX": _RESULTS + "table.tex",
    "one standard, with comparisons": _RESULTS + "standard/{voted}/",
    "one standard's chart": _RESULTS + "standard/{rated}/scores.svg",
    "API: results": "/api/v1/evaluations/",
    "API: a result's rows": "/api/v1/evaluations/{rated_result}/rows/",
    "API: comparisons": "/api/v1/evaluations/comparisons/?standard={voted}",
    "API: leaderboard": "/api/v1/leaderboard/",
    "API: neighbours": "/api/v1/models/{large}/neighbours/?word=word5",
}
_FILL_STUDY = """
from django.contrib.auth.models import User
from perf import filling
print(filling.fill(filling.new_study(User.objects.get(), "voting", times={times})))
"""


def timed(work, *arguments, **options):
    start = time.perf_counter()
    return work(*arguments, **options), time.perf_counter() - start


def show(name, seconds, more=""):
    print(f"{name:<56}{seconds:>8.2f} s   {more}", flush=True)


def installation(folder):
    """With no daily backup, which would start in the middle of a measurement."""
    here = str(Path(__file__).parent.parent)
    return Installation(folder, postgres=None, WORDJURY_BACKUP_DAYS="0", PYTHONPATH=here)


def pages(folder, times, chosen):
    models, standards = (30, 40) if times > 1 else (max(round(10 * times), 2), 10)
    vectors = round(VECTORS * min(times, 5))
    with installation(folder / "pages") as site:
        site.run("researcher", "researcher")
        call = f"fill({models}, {standards}, {vectors})"
        about = json.loads(site.python(f"from perf.workbench_filling import fill; {call}"))
        print(f"{models} models by {standards} standards, and one of {vectors:,} by 300")
        server = site.serve("--workers", 1)
        session = server.sign_in(about["password"])
        session.headers["Authorization"] = f"Bearer {about['token']}"
        for name in [name for name in PAGES if chosen in name]:
            server.stop()
            server.start()
            session.get(f"{server.url}/health").raise_for_status()
            time.sleep(SIGNING_IN_SECONDS)
            url = server.url + PAGES[name].format(**about)
            (reply, first), (again, second) = (timed(session.get, url) for _ in range(2))
            assert reply.status_code == again.status_code == 200 and not reply.history, name
            show(f"first sight: {name}", first, f"then {second:.2f} s")


def upload(server, password, path, vectors):
    """From sending the file until the job has stored it."""
    matrix = np.random.default_rng(0).standard_normal((vectors, 300), np.float32)
    model = VectorModel([f"word{n}" for n in range(vectors)], matrix)
    with path.open("wb") as file:
        file.writelines(word2vec_chunks(model, binary=True))
    session = server.sign_in(password)
    server.token = server.new_token(session)
    session.headers["Authorization"] = f"Bearer {server.token}"
    time.sleep(SIGNING_IN_SECONDS)
    start = time.perf_counter()
    with path.open("rb") as file:
        reply = session.post(f"{server.url}/api/v1/models/", files={"file": file})
    assert reply.status_code == 202, reply.text
    job = f"jobs/{reply.json()['id']}/"
    wait_until(lambda: server.api(job)["state"] not in ("waiting", "running"))
    seconds = time.perf_counter() - start
    assert server.api("models/")["results"][0]["words"] == vectors
    show(f"upload {vectors:,} by 300, {path.stat().st_size >> 20} MB", seconds)


def start_serving(site):
    server = site.serve()
    assert server.request("/health")[0] == 200
    return server


def commands(folder, times):
    with installation(folder / "live") as site, installation(folder / "restored") as restored:
        first, seconds = timed(start_serving, site)
        show("serve answers, in a new data folder", seconds)
        password = first.password
        first.stop()
        for arguments in (["--help"], ["evaluate", "--help"], ["study", "--help"]):
            show(f"wordjury {' '.join(arguments)}", timed(site.run, *arguments)[1])
        votes, backup = int(site.python(_FILL_STUDY.format(times=times))), folder / "backup.zip"
        seconds = timed(site.run, "backup", backup)[1]
        show(f"backup, {votes:,} votes", seconds, f"{backup.stat().st_size >> 20} MB")
        counts, seconds = timed(restored.json, "restore", backup)
        assert counts["studies"] == 1
        show("restore", seconds)
        server, seconds = timed(start_serving, site)
        show("serve answers", seconds)
        upload(server, password, folder / "model.bin", round(VECTORS / 4 * times))


def main():
    parser = argparse.ArgumentParser(prog="python -m perf.workbench", description=__doc__)
    parser.add_argument("--times", type=float, default=1)
    parser.add_argument("--part", choices=PARTS, help="only this")
    parser.add_argument("--page", default="", help="only the pages whose name has this")
    options = parser.parse_args()
    parts = [options.part] if options.part else PARTS
    with tempfile.TemporaryDirectory() as folder:
        if "tables" in parts:
            workbench_tables.measure(Path(folder), options.times)
        if "pages" in parts:
            pages(Path(folder), options.times, options.page)
        if "commands" in parts:
            commands(Path(folder), options.times)


if __name__ == "__main__":
    main()
