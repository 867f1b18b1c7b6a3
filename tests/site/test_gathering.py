"""Calls that arrive together are stored together, and each gets the reply it would get alone."""

import asyncio
import gzip
import io
import json
import math
import random
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.db import OperationalError, connections, transaction
from hypothesis import example, given, settings
from hypothesis import strategies as st

from survey.kinds import get_kind
from survey.participation import counting, recording
from survey.participation.terms import lock
from tests.installations import Installation
from tests.site.voters import create_study, exported_votes
from tests.survey.people import Person, expire_leases, make_study, post
from tests.survey.test_assignment import figures
from wordjury_site.serving.gathering import MOST_CALLS, Gatherer, Response

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def in_the_tests_transaction(monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    shared = connections["default"]  # Django would give the event loop a connection of its own.
    monkeypatch.setattr(type(connections), "__getitem__", lambda *_: shared)


class Site:
    """The real site behind a gatherer. It counts the requests that reach it."""

    def __init__(self):
        self.requests = 0

    def together(self, path, bodies, deadline=math.inf, **headers):
        return asyncio.run(self._together(path, bodies, deadline, headers))

    async def _together(self, path, bodies, deadline, headers):
        gatherer, calls = Gatherer(self._ask), []
        for place, body in enumerate(bodies):
            own = {name: values[place] for name, values in headers.items()}
            sent = body if isinstance(body, bytes) else json.dumps(body).encode()
            calls.append(gatherer.respond(environ(path) | own, sent, deadline))
        return await asyncio.gather(*calls)

    async def _ask(self, request):
        self.requests += 1
        response = WSGIHandler().get_response(WSGIRequest(request))
        return Response(response.status_code, list(response.items()), response.content)


def environ(path):
    return {
        "REQUEST_METHOD": "POST",
        "PATH_INFO": f"/api/p/{path}",
        "CONTENT_TYPE": "application/json",
        "HTTP_HOST": "localhost",
        "wsgi.url_scheme": "http",
        "wsgi.input": io.BytesIO(),
    }


def replies(responses):
    return [json.loads(response.content) for response in responses]


def first_votes(people):
    return [{"entries": [person.entry(person.real[0])]} for person in people]


SENT = st.tuples(st.integers(0, 3), st.integers(0, 2), st.sampled_from(["yes", "no", "undo", "?"]))


@settings(max_examples=25)
@example([[(0, 0, "no")], [(1, 0, "yes"), (2, 0, "yes")], [(0, 0, "yes")]])  # 0 completes last.
@given(st.lists(st.lists(SENT, max_size=4), min_size=2, max_size=8))
@pytest.mark.parametrize("kind", ["voting", "cardsort"])
def test_answers_together_end_as_they_would_one_after_another(kind, calls):
    with transaction.atomic():
        options = {"anchors": 0} if kind == "cardsort" else {}
        study = make_study(kind, 3, panel=2, options=options)
        people = [Person(study), Person(study)]
        expire_leases(study)  # so that four people compete for two places
        people += [Person(study), Person(study)]
        bodies = [{"entries": [*entries_of(people, sent, n // 2)]} for n, sent in enumerate(calls)]
        with transaction.atomic():
            alone = [post("answers", **body).json() for body in bodies], state(study)
            transaction.set_rollback(True)
        site = Site()
        assert (replies(site.together("answers", bodies)), state(study)) == alone
        assert site.requests == 1
        transaction.set_rollback(True)


def entries_of(people, sent, revision):
    """A yes goes to all of a person's trials, so that some shares are completed."""
    for who, which, vote in sent:
        person = people[who]
        trials = person.real if vote == "yes" else [person.real[which]]
        for trial in trials:
            yield person.entry(trial, vote=vote, draft=vote == "undo", revision=revision)


def state(study):
    people = study.participants.order_by("pk").values_list("answered", "pace")
    kind = get_kind(study.kind)
    answers = kind.answer_model.objects.order_by("trial", "revision")
    stored = answers.values_list("trial", "revision", *kind.answer_columns)
    return figures(study), list(people), list(stored)


def test_blocks_dealt_together_never_overfill_a_panel():
    study = make_study(items=150, panel=2, share_size=150)
    people = [Person(study) for _ in range(5)]
    for person in people:
        person.answer()
    asking = [{"token": person.token} for person in [*people, people[0]]]
    sessions = replies((site := Site()).together("next", asking))
    assert site.requests == 1
    assert [each["participant"] for each in sessions[:5]] == [p.row.pseudonym for p in people]
    assert sessions[5]["trials"] == sessions[0]["trials"]
    running = figures(study)
    assert {load for _, _, load, _ in running[0] if load} == {2}
    with transaction.atomic():
        counting.recount(lock(study.pk), study.items.values_list("pk", flat=True))
    assert figures(study) == running


def test_two_devices_of_one_person_in_one_batch_store_one_answer():
    study = make_study(recruitment="prolific", code_finished="DONE")
    link = {"params": {"PROLIFIC_PID": "a" * 24}}
    phone, laptop = Person(study, **link), Person(study, **link)
    first, second = replies(Site().together("answers", first_votes([phone, laptop])))
    assert first["results"] == [{"result": "stored"}]
    assert second["results"] == [{"result": "duplicate", "elsewhere": True}]
    assert laptop.row.answered == 1


def test_a_caller_who_hangs_up_leaves_the_others_their_own_replies():
    study = make_study()
    people = [Person(study) for _ in range(3)]

    async def first_hangs_up():
        gatherer = Gatherer(Site()._ask)
        bodies = [json.dumps({"token": person.token}).encode() for person in people]
        calls = [gatherer.respond(environ("next"), body, math.inf) for body in bodies]
        gone, *staying = map(asyncio.create_task, calls)
        await asyncio.sleep(0)  # All three are now waiting.
        assert gone.cancel()
        return await asyncio.gather(*staying)

    told = [each["participant"] for each in replies(asyncio.run(first_hangs_up()))]
    assert told == [person.row.pseudonym for person in people[1:]]


def test_two_studies_share_a_commit():
    people = [Person(make_study(slug=slug)) for slug in ("one", "two")]
    stored = replies((site := Site()).together("answers", first_votes(people)))
    assert stored == [{"results": [{"result": "stored"}]}] * 2
    assert site.requests == 1


@pytest.mark.parametrize("bad", [b"{", b"[]", b'{"entries": 1}', b"[" * 5000, b"\xff"])
def test_one_bad_call_stores_nothing_and_sends_each_alone(bad):
    person = Person(make_study())
    assert Site().together("answers", [*first_votes([person]), bad]) == [None, None]
    assert person.row.answered == 0


def test_a_call_that_a_guard_refuses_does_not_ride_with_others():
    study = make_study()
    people = [Person(study), Person(study)]
    hosts = ["localhost", "elsewhere.example"]
    ours, theirs = Site().together("answers", first_votes(people), HTTP_HOST=hosts)
    assert (ours.status, theirs) == (200, None)
    assert [person.row.answered for person in people] == [1, 0]


def test_everybody_hears_of_an_outage_and_nobody_of_a_stored_answer(monkeypatch):
    study = make_study()
    people = [Person(study), Person(study)]

    def fail(batch):
        raise OperationalError("database or disk is full")

    monkeypatch.setattr(recording, "record", fail)
    assert [each.status for each in Site().together("answers", first_votes(people))] == [503, 503]


def test_a_call_that_waited_too_long_is_left_to_the_gateway():
    assert Site().together("answers", first_votes([Person(make_study())]), deadline=0) == [None]


def test_a_batch_is_bounded():
    votes = first_votes([Person(make_study())]) * (MOST_CALLS + 1)
    stored = replies((site := Site()).together("answers", votes))
    assert [each["results"][0]["result"] for each in stored].count("stored") == 1
    assert site.requests == 2


def test_a_long_reply_is_compressed_for_those_who_take_it():
    asking = [{"token": Person(make_study(items=50)).token}] * 2
    packed, plain = Site().together("next", asking, HTTP_ACCEPT_ENCODING=["gzip, br", ""])
    assert gzip.decompress(packed.content) == plain.content
    assert packed.headers == [*plain.headers, ("Content-Encoding", "gzip")]
    assert "Content-Length" not in dict(plain.headers)


def test_a_real_server_answers_good_and_bad_calls_at_once(tmp_path):
    with Installation(tmp_path) as installation:
        create_study(installation, pairs=100)
        server = installation.serve("--workers", 1)
        calls = [call for _ in range(4) for call in good_and_bad_calls(server)]
        random.Random(0).shuffle(calls)
        with ThreadPoolExecutor(24) as senders:
            got = list(senders.map(lambda call: server.request(*call[:2]), calls))
        for (_, _, status, text), (got_status, content) in zip(calls, got, strict=True):
            assert got_status == status and text in content.decode()
        assert exported_votes(installation).total() == 4 * 20


def good_and_bad_calls(server):
    """Each with the status and some of the text that it must get."""
    token = secrets.token_urlsafe(32)
    session = json.loads(server.request("/api/p/votes/join", {"token": token, "consent": 1})[1])
    vote = {"token": token, "revision": 0, "vote": "no", "time_ms": 900}
    for trial in [trial for trial in session["trials"] if not trial["practice"]][:20]:
        yield "/api/p/answers", {"entries": [vote | {"trial": trial["id"]}]}, 200, "stored"
        yield "/api/p/next", {"token": token}, 200, session["participant"]
    yield "/api/p/answers", {"entries": [vote | {"trial": 2**40}]}, 200, "not yours"
    yield "/api/p/answers", {"entries": None}, 400, "must be a list"
    yield "/api/p/next", {"token": secrets.token_urlsafe(32)}, 403, "unknown token"
