"""What passes between the server and the site, with a site that says what it got."""

import http.client
import json
import socket
import subprocess
import sys
import threading

import pytest

from tests.installations import free_port, wait_until
from tests.needs import ROOT


class Download:
    streaming = True

    def __iter__(self):
        yield b"first half"
        raise OSError("the disk failed")


def site(environ, start_response):
    start_response("200 OK", [])
    if environ["PATH_INFO"] == "/download":
        return Download()
    texts = {name: value for name, value in environ.items() if isinstance(value, str)}
    texts["thread"] = threading.current_thread().name
    return [json.dumps({**texts, "body": environ["wsgi.input"].read().decode()}).encode()]


def load():
    import django

    django.setup()
    from wordjury_site.serving.gateway import Gateway

    return Gateway(site)


def is_listening(port):
    with socket.socket() as trial:
        return trial.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def port():
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "granian",
        "--factory",
        "--no-ws",
        "--workers-kill-timeout",
        "1",
        "--port",
        str(port),
    ]
    with subprocess.Popen([*command, f"{__name__}:load"], cwd=ROOT) as server:
        try:
            wait_until(lambda: is_listening(port) or server.poll() is not None)
            yield port
        finally:
            server.terminate()


def ask(port, path, body=None, headers=None):
    client = http.client.HTTPConnection("127.0.0.1", port, timeout=20)
    client.request("POST", path, body, headers or {})
    return json.loads(client.getresponse().read())


@pytest.mark.parametrize("size", [0, 10, 2**20 // 7, 2**19])
def test_a_body_arrives_whole(port, size):
    body = "".join(f"{n:07}" for n in range(size))
    assert ask(port, "/", body)["body"] == body


def test_paths_and_headers_arrive_as_wsgi_has_them(port):
    headers = {"Cookie": "a=1", "Note": "町".encode(), "X_Forwarded_For": "192.0.2.7"}
    got = ask(port, "/s/%E7%94%BA/?a=%26", headers=headers)
    assert got["PATH_INFO"].encode("latin-1").decode() == "/s/町/"
    assert got["HTTP_COOKIE"] == "a=1"
    assert (got["QUERY_STRING"], got["REMOTE_ADDR"]) == ("a=%26", "127.0.0.1")
    assert "HTTP_X_FORWARDED_FOR" not in got
    assert ask(port, "/%ff")["PATH_INFO"].startswith("/")


def test_a_join_that_may_wait_for_prolifics_keys_leaves_the_lane_to_answers(port):
    def is_in_lane(params):
        reply = ask(port, "/api/p/votes/join", json.dumps({"params": params}))
        return reply["thread"].startswith("lane")

    assert is_in_lane({"PROLIFIC_PID": "a"})
    assert not is_in_lane({"PROLIFIC_PID": "a", "prolific_token": "b"})


def test_a_download_that_fails_midway_does_not_look_complete(port):
    with pytest.raises((http.client.IncompleteRead, ConnectionError)):
        ask(port, "/download")
