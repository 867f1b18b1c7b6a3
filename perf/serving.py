"""Durable votes a second beside oTree, a crowd of 1,000, and two servers behind nginx.

PEER_PYTHON names a Python with oTree 6. Everything runs on loopback, the clients included.
"""

import argparse
import asyncio
import html
import os
import re
import resource
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pandas as pd

from perf.load import Voter, client, timed
from tests.installations import Installation, free_port, wait_until
from tests.postgres import Postgres

PEER = Path(os.environ.get("PEER_PYTHON", sys.executable))
CLIENTS = 50


def create(site, slug, pairs=8000, *options):
    items = site.folder / "pairs.csv"
    rows = "".join(f"stimulus{n // 40},candidate{n}\n" for n in range(pairs))
    items.write_text("stimulus,candidate\n" + rows)
    options = ["--slug", slug, "--open", "--rehearsal", "--no-checks", *options]
    site.run("study", "create", "voting", items, *options)


def exported(site, slug, voters):
    site.run("study", "export", slug, "-o", path := site.folder / "votes.csv")
    votes = pd.read_csv(path).query("standing != 'unasked'")
    assert len(votes) == sum(voter.acknowledged for voter in voters), "votes were lost or doubled"
    return votes


async def flat_out(site, url, batch, votes):
    create(site, slug := f"batch{batch}")
    async with client() as http:
        voters = [Voter(http, url, slug) for _ in range(CLIENTS)]
        await timed(voter.join() for voter in voters)
        seconds = await timed(voter.flat_out(votes, batch) for voter in voters)
    return len(exported(site, slug, voters)) / seconds


async def crowd(site, url, people, votes):
    create(site, "crowd")
    async with client() as http:
        voters = [Voter(http, url, "crowd") for _ in range(people)]
        joining = await timed(voter.join() for voter in voters)
        last_vote = max(await asyncio.gather(*(voter.paced(votes, 2) for voter in voters)))
        lag = time.monotonic() - last_vote
    stored, waits = len(exported(site, "crowd", voters)), sum(voter.waits for voter in voters)
    return (
        f"{people:,} people joined in {joining:.1f} s and voted every 2 s: {stored:,} votes, "
        f"{waits} waits, all stored {lag:.2f} s after the last"
    )


@contextmanager
def listening(command, port, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, start_new_session=True, **quiet, **options)
    try:
        wait_until(lambda: _answers(port))
        yield f"http://127.0.0.1:{port}"
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers(port):
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", port)) == 0


async def otree(folder):
    """Votes a second by pages, and by a live page's socket."""
    project = shutil.copytree(Path(__file__).with_name("otree_project"), folder / "otree")
    (project / "_static").mkdir()
    environment = {"PATH": f"{PEER.parent}:{os.defpath}", "OTREE_PRODUCTION": "1"}
    command = [PEER.with_name("otree"), "prodserver", f"127.0.0.1:{(port := free_port())}"]
    with listening(command, port, cwd=project, env=environment) as url:
        async with client() as http:
            paged = await timed(
                _turn_pages(http, page) for page, _ in await _join(http, url, "paged")
            )
            live = await timed(
                _vote_live(http, url, text) for _, text in await _join(http, url, "live")
            )
        await asyncio.sleep(1)  # Let it commit the last votes before it is killed.
    with closing(sqlite3.connect(project / "db.sqlite3")) as stored:
        count = "SELECT (SELECT COUNT(vote) FROM paged_player), COUNT(*) FROM live_ballot"
        by_page, by_socket = stored.execute(count).fetchone()
    assert (by_page, by_socket) == (CLIENTS * 20, CLIENTS * 40), (by_page, by_socket)
    return by_page / paged, by_socket / live


async def _join(http, url, app):
    wanted = {"session_config_name": app, "num_participants": CLIENTS}
    code = (await (await http.post(f"{url}/api/sessions", json=wanted)).json())["code"]
    session = await http.get(f"{url}/api/sessions/{code}")
    people = (await session.json(content_type=None))["participants"]
    pages = [await http.get(f"{url}/InitializeParticipant/{each['code']}") for each in people]
    return [(page.url, await page.text()) for page in pages]


async def _turn_pages(http, page):
    for _ in range(20):
        async with http.post(page, data={"vote": "yes"}) as following:
            page, _ = following.url, await following.read()


async def _vote_live(http, url, page):
    path = html.unescape(re.search('id="otree-live" data-socket-url="(.*?)"', page)[1])
    async with http.ws_connect(url + path) as line:
        for _ in range(40):
            await line.send_json("yes")
            await line.receive()


async def two_servers(site):
    """Fill a study through nginx, and kill one of its two servers on the way."""
    create(site, "two", 1000, "--panel", "20")
    servers, port = [site.serve("--workers", 1) for _ in range(2)], free_port()
    upstream = "".join(f"server 127.0.0.1:{server.port};" for server in servers)
    (config := site.folder / "nginx.conf").write_text(
        f"daemon off; pid {site.folder}/nginx.pid; error_log /dev/null; events {{}} http {{"
        f"access_log off; upstream two {{ {upstream} }} server {{ listen 127.0.0.1:{port};"
        "location / { proxy_pass http://two; proxy_set_header Host $http_host;"
        "proxy_next_upstream error timeout non_idempotent; } } }"
    )
    with listening(["nginx", "-c", config], port) as url:
        async with client() as http:
            voters = [Voter(http, url, "two") for _ in range(60)]
            work = asyncio.gather(*map(_whole_share, voters))
            while sum(voter.acknowledged for voter in voters) < 6000:
                await asyncio.sleep(0.01)
            await asyncio.to_thread(servers[0].kill)
            await work
    votes = exported(site, "two", voters)
    panels = votes[votes["counted"]].groupby("candidate").size()
    return (
        f"Two servers behind nginx, one killed: {len(votes):,} votes, none lost; "
        f"{(panels == 20).sum():,} of 1,000 pairs at exactly 20, "
        f"{(votes['standing'] == 'surplus').sum()} surplus"
    )


async def _whole_share(voter):
    await voter.join()
    await voter.flat_out(1000, 5)


async def measure(options, folder, stack):
    postgres = stack.enter_context(Postgres()).url if options.postgres else None
    site = stack.enter_context(Installation(folder / "site", postgres))
    server = site.serve(*["--workers", options.workers] * bool(options.workers))
    await asyncio.sleep(5)  # The server is still loading what researchers' pages need.
    if "rate" in options.only:
        paged, live = await otree(folder)
        print(f"oTree: {paged:,.0f} votes a second by pages, {live:,.0f} by a live page")
        for batch in (1, 20):
            rate = await flat_out(site, server.url, batch, votes=400)
            ratios = f"{rate / paged:.1f} and {rate / live:.1f} times"
            print(f"Wordjury, {batch} a request: {rate:,.0f} votes a second, {ratios}")
    if "crowd" in options.only:
        print(await crowd(site, server.url, options.people, 50))
    if postgres and "two" in options.only:
        server.kill()
        print(await two_servers(site))


def main():
    parser, parts = argparse.ArgumentParser(description=__doc__), ["rate", "crowd", "two"]
    parser.add_argument("--postgres", action="store_true", help="start and use a PostgreSQL")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--people", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        asyncio.run(measure(parser.parse_args(), Path(folder), stack))


if __name__ == "__main__":
    main()
