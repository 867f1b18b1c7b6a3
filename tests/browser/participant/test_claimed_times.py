"""A real page never claims more time than has passed, or an honest person would be held."""

import time

import pytest

from survey.models import Participant
from survey.participation import progress
from tests.browser.participant.stored import LINK
from tests.browser.participant.test_access import complete
from tests.survey import people

SLACK = progress.CLOCK_SLACK_SECONDS  # Before the fixture `unhurried` lifts it.


@pytest.mark.parametrize("kind", ["voting", "cardsort"])
def test_the_times_of_a_share_fit_within_it(make_study, person, kind):
    make_study(kind, 4)
    complete(person.enter(LINK), kind)
    row = Participant.objects.get()
    ended = row.shares.get().finished_at
    assert row.consented_at.timestamp() < row.claimed_until < ended.timestamp()


def take_time(page):
    page.wait_for_timeout(700)  # Over the slack, so that a time claimed twice would show.


def rate(page):
    take_time(page)
    page.keyboard.press("2")


def choose(page):
    take_time(page)
    page.keyboard.type("12")


def write(page):
    page.locator("main textarea").first.wait_for()
    take_time(page)
    for box in page.locator("main textarea").all():
        box.fill(f"A sentence in {box.get_attribute('id')}.")
    page.reload()  # The time so far is kept with the draft.
    page.get_by_role("button", name="Next word").click()


def associate(page):
    page.locator("main .recall:not(.between) input").fill("word")
    take_time(page)
    page.reload()
    page.locator("main .recall:not(.between) [data-next]").click()


STEPS = {"rating": rate, "bestworst": choose, "sentences": write, "association": associate}


@pytest.mark.parametrize("kind", STEPS)
def test_nobody_at_a_human_pace_is_held(person, page, monkeypatch, kind):
    monkeypatch.setattr(progress, "CLOCK_SLACK_SECONDS", SLACK)
    people.make_study(kind, 2, slug="study", options={"repeats": 1} if kind == "rating" else {})
    person.consent(LINK).press("Start")
    undone = False
    while (screen := person.screen) != "ending":
        if page.locator("main .task").count():
            STEPS[kind](page)
        elif screen in ("again", "chosen") and not undone:
            person.press("Undo last answer")
            undone = True
        else:
            person.settle()
            page.locator("main .primary").click()
    row = Participant.objects.get()
    assert row.pace == Participant.Pace.POSSIBLE
    assert row.consented_at.timestamp() + 1 < row.claimed_until < time.time()
