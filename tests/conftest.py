import math
import random
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, settings

from tests.needs import ROOT, need

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        uses_one = item.get_closest_marker("django_db") or fixtures & {"db", "transactional_db"}
        if uses_one and "browser" not in fixtures:
            item.add_marker("database")


@pytest.fixture(autouse=True)
def same_draws():
    """Studies' seeds and the dealing of trials come from `random`."""
    random.seed(0)


@pytest.fixture(autouse=True)
def unhurried(request, monkeypatch):
    """Tests answer at once. Only those that ask for `server_clock` are held to a human pace."""
    if "server_clock" not in request.fixturenames:
        monkeypatch.setattr("survey.participation.progress.CLOCK_SLACK_SECONDS", math.inf)


@pytest.fixture
def server_clock(monkeypatch):
    """Stops the server's clock, and gives a function that moves it on by so many seconds."""
    moments = [timezone.now()]
    monkeypatch.setattr(timezone, "now", lambda: moments[-1])
    return lambda seconds: moments.append(moments[-1] + timedelta(seconds=seconds))


@pytest.fixture(scope="session")
def shared():
    """The folder of public data that lies beside the project."""
    folder = ROOT.parent / "shared" / "data"
    need(folder.is_dir(), "the public data in ../shared/data")
    return folder


@pytest.fixture
def researcher(django_user_model):
    return django_user_model.objects.create_user("researcher", is_staff=True)


@pytest.fixture
def signed_in(client, researcher):
    """A test client that is signed in to the admin as `researcher`."""
    client.force_login(researcher, backend="django.contrib.auth.backends.ModelBackend")
    return client


def pytest_make_parametrize_id(val):
    """Packed bytes hold the time, which would name one test differently in two workers."""
    return "bytes" if isinstance(val, bytes) else None
