"""The manual's two routes to a public link, answered from another network namespace.

The namespaces are joined only to each other, so Caddy can reach no authority but the test's own.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.installations import WORDJURY, Installation, has_ended, wait_until
from tests.needs import ROOT, need
from tests.site import proxies
from tests.site.voters import create_study, exported_votes

NAME, NEW_NAME, SERVER = "words.example.org", "words.example.net", "192.0.2.1"
URL = f"https://{NAME}"
MANUAL = "docs/online.md"
PEBBLE = {
    "listenAddress": "127.0.0.1:14000",
    "managementListenAddress": "127.0.0.1:15000",
    "certificate": "fullchain.pem",
    "privateKey": "privkey.pem",
    "httpPort": 80,
    "tlsPort": 443,
}


@dataclass
class Machine:
    prefix: list[str]  # Runs a command there.
    trusted: Path

    def curl(self, url, *options):
        """The status, and the headers and body as one text."""
        command = [*self.prefix, proxies.program("curl"), "-si", "--noproxy", "*"]
        command += ["--cacert", self.trusted, "--write-out", "%{http_code}", *options, url]
        reply = subprocess.run(command, capture_output=True, text=True).stdout
        return int(reply[-3:]), reply[:-3]

    def installation(self, folder, **variables):
        variables |= {"SSL_CERT_FILE": str(self.trusted), "no_proxy": "*"}
        return Installation(folder, None, [*self.prefix, *WORDJURY], **variables)


@pytest.fixture
def machines(tmp_path):
    """A server and a visitor, with a cable between them and the same names for the server."""
    ip, hosts, trusted = proxies.program("ip"), tmp_path / "hosts", tmp_path / "trusted.pem"
    hosts.write_text(f"127.0.0.1 localhost\n{SERVER} {NAME} {NEW_NAME}\n")
    spaces = [f"wordjury-{secrets.token_hex(4)}" for _ in range(2)]
    with ExitStack() as afterwards:
        for space in spaces:
            made = subprocess.run([ip, "netns", "add", space], capture_output=True)
            need(made.returncode == 0, "the right to make network namespaces")
            afterwards.callback(subprocess.run, [ip, "netns", "delete", space])
        steps = [f"-n {spaces[0]} link add name cable type veth peer name cable netns {spaces[1]}"]
        for space, address in zip(spaces, (SERVER, "192.0.2.2"), strict=True):
            steps += [f"-n {space} address add {address}/24 dev cable"]
            steps += [f"-n {space} link set {card} up" for card in ("lo", "cable")]
        for step in steps:
            subprocess.run([ip, *step.split()], check=True)
        named = ["sh", "-c", 'mount --bind "$0" /etc/hosts && exec "$@"', str(hosts)]
        yield [Machine([ip, "netns", "exec", space, *named], trusted) for space in spaces]


@pytest.fixture
def authority(machines, tmp_path):
    """The address of a test certificate authority, on the server's loopback."""
    home, _ = machines
    proxies.certify(tmp_path, "localhost")
    shutil.copy(tmp_path / "fullchain.pem", home.trusted)
    (tmp_path / "pebble.json").write_text(json.dumps({"pebble": PEBBLE}))
    steady = os.environ | {"PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"}
    command = [*home.prefix, proxies.program("pebble"), "-config", "pebble.json"]
    with proxies.running(command, cwd=tmp_path, env=steady):
        root = "https://localhost:15000/roots/0"
        wait_until(lambda: home.curl(root)[0] == 200)
        certificate = home.curl(root)[1].partition("\n\n")[2]
        home.trusted.write_text(home.trusted.read_text() + certificate)
        yield "https://localhost:14000/dir"


def answer_from(visitor, installation):
    away = visitor.installation(installation.folder / "away")
    played = away.json("study", "simulate", f"{URL}/s/votes/", "--participants", 2)
    assert played["acknowledged"] == exported_votes(installation).total() > 0


def as_in(file, option):
    """The options of `serve` as they stand in that file."""
    return re.search(rf"wordjury serve ({option} .*)", (ROOT / file).read_text())[1].split()


def caddy_of(server):
    return next((p for p in server.processes() if p.name() == "caddy" and not has_ended(p)), None)


def test_a_domain_gets_a_certificate_and_its_study_is_answered(machines, authority, tmp_path):
    proxies.program("caddy")
    home, visitor = machines
    with home.installation(tmp_path / "site", WORDJURY_ACME=authority) as installation:
        create_study(installation, pairs=20)
        options = as_in(MANUAL, "--domain")
        assert options == as_in("deploy/wordjury.service", "--domain")
        server = installation.serve(*options, "--workers", 1)
        wait_until(lambda: f"{URL} " in server.log)
        assert f"{URL} reaches this installation" in server.log
        answer_from(visitor, installation)

        status, page = visitor.curl(f"{URL}/admin/login/")
        assert (status, "max-age=31536000" in page, "; Secure" in page) == (200, True, True)
        assert f"Location: {URL}/s/votes/" in visitor.curl(f"http://{NAME}/s/votes/")[1]
        assert visitor.curl(f"http://{SERVER}:{server.port}/")[0] == 0
        status, page = home.curl(f"{server.url}/admin/login/")
        assert (status, "; Secure" in page) == (200, False)

        second = installation.run("serve", "--domain", NAME, check=False)
        assert "port 80, which another program is using" in second.stderr

        caddy_of(server).kill()
        wait_until(lambda: "Caddy ended" in server.log)
        wait_until(lambda: visitor.curl(f"{URL}/s/votes/?PROLIFIC_PID=PRIVATE")[0] == 200)

        processes = server.processes()
        assert server.stop() == 0
        wait_until(lambda: all(map(has_ended, processes)))
        assert not any(word in server.log for word in ("PRIVATE", "192.0.2.2", "Traceback"))

        moved = installation.serve("--domain", NEW_NAME, "--workers", 1)
        wait_until(lambda: f"https://{NEW_NAME} reaches" in moved.log)
        assert f"is now https://{NEW_NAME}/s/votes/" in moved.log
        assert visitor.curl(f"{URL}/s/votes/")[0] == 200

        processes = moved.processes()
        assert caddy_of(moved) in processes
        moved.process.kill()
        moved.process.wait()
        wait_until(lambda: all(map(has_ended, processes)))


def test_a_study_is_answered_through_a_tunnel(machines, tmp_path):
    home, visitor = machines
    proxies.certify(tmp_path, NAME)
    shutil.copy(tmp_path / "fullchain.pem", home.trusted)
    with (
        home.installation(tmp_path / "site") as installation,
        proxies.nginx(tmp_path, proxies.tunnel(f"{SERVER}:443", 8001), home.prefix),
    ):
        create_study(installation, pairs=20)
        server = installation.serve(*as_in(MANUAL, "--public"), "--workers", 1)
        wait_until(lambda: f"{URL} " in server.log)
        assert f"{URL} reaches this installation" in server.log
        answer_from(visitor, installation)
        assert visitor.curl(f"{URL}/admin/login/")[0] == 404
        assert visitor.curl(f"http://{SERVER}:8001/s/votes/")[0] == 0
        assert home.curl(f"{server.url}/admin/login/")[0] == 200


def test_without_caddy_it_says_how_to_install_it_and_makes_nothing(tmp_path):
    with Installation(tmp_path, None, PATH=str(tmp_path)) as installation:
        refused = installation.run("serve", "--domain", NAME, check=False)
    assert (refused.returncode, "apt-get install caddy" in refused.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []
