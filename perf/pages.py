"""The participants' pages in Chromium against `wordjury serve`: the weight of the first page,
the accuracy of the recall deadline, and whether vote 200 is as quick as vote 1."""

import argparse
import os
import shutil
import tempfile
from statistics import median

import django
from playwright.sync_api import Browser, Page, sync_playwright

from tests.installations import Installation

VOTES = 200
WINDOW = 20  # votes at each end whose median is compared
LIMIT_MS = 10_000
HEADERS = {"recall": "stimulus", "voting": "stimulus,candidate", "cardsort": "word1,word2"}

# Both watch the page from outside, and trust nothing that it reports of itself.
TIME_STIMULI = """() => {
    window.lasted = [];
    let since = null;
    new MutationObserver(() => {
        const shown = Boolean(document.querySelector(".stimulus")?.textContent);
        if (shown === (since !== null)) return;
        if (!shown) lasted.push(performance.now() - since);
        since = shown ? performance.now() : null;
    }).observe(document.body, { subtree: true, childList: true });
}"""
TIME_VOTES = """() => {
    window.took = [];
    let pressed = null;
    addEventListener("keydown", (event) => pressed = event.timeStamp, true);
    new MutationObserver(() => {
        if (pressed === null) return;
        document.body.offsetHeight; // lays the next pair out
        took.push(performance.now() - pressed);
        pressed = null;
    }).observe(document.querySelector("main"), { subtree: true, childList: true });
}"""

Row = tuple[str, str]


def create_studies(site: Installation, stimuli: int) -> None:
    for kind, count in {"recall": stimuli, "voting": VOTES, "cardsort": 31}.items():
        items = site.folder / f"{kind}.csv"
        rows = (f"word{n}" if kind == "recall" else f"word{n},other{n}" for n in range(count))
        items.write_text("\n".join([HEADERS[kind], *rows]))
        options = ["--slug", kind, "--open", "--rehearsal", "--no-checks"]
        site.run("study", "create", kind, items, *options)


def visitor(page: Page):
    from tests.browser.participant.driver import Person  # It needs Django to be set up.

    return Person(page)


def first_page(page: Page, kind: str) -> Row:
    requests = []
    page.on("request", lambda request: requests.append(request))
    visitor(page).open(f"/s/{kind}/").sees("I agree to take part")
    page.wait_for_load_state("networkidle")
    sizes = [request.sizes() for request in requests]
    size = sum(each["responseBodySize"] + each["responseHeadersSize"] for each in sizes)
    return f"First page, {kind}", f"{size / 1000:.1f} KB in {len(requests)} requests"


def deadline(page: Page) -> Row:
    person = visitor(page).consent("/s/recall/")
    page.evaluate(TIME_STIMULI)
    person.press("Start")
    while (screen := person.screen) != "ending":
        if screen == "practised":
            person.press("Begin the study")
        elif person.shown != ("",):
            page.keyboard.type("word, ")
        page.wait_for_timeout(1700)
    errors = [abs(lasted - LIMIT_MS) for lasted in page.evaluate("lasted")]
    measured = f"median {median(errors):.1f} ms, worst {max(errors):.1f} ms"
    return f"Error of the 10 s deadline, {len(errors)} trials", measured


def votes(page: Page) -> list[Row]:
    person = visitor(page).enter("/s/voting/")
    page.evaluate(TIME_VOTES)
    for _ in range(VOTES):
        if person.screen == "break":
            person.press("Continue")
        person.settle()
        page.keyboard.press("y")
        page.wait_for_timeout(100)
    took = page.evaluate("took")
    assert len(took) == VOTES
    early, late = median(took[:WINDOW]), median(took[-WINDOW:])
    return [
        (f"Key to next pair, first {WINDOW} votes", f"{early:.1f} ms"),
        (f"Key to next pair, last {WINDOW} of {VOTES}", f"{late:.1f} ms"),
    ]


def measure(browser: Browser, url: str) -> list[Row]:
    def fresh() -> Page:
        return browser.new_page(base_url=url)

    return [*(first_page(fresh(), kind) for kind in HEADERS), deadline(fresh()), *votes(fresh())]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m perf.pages", description=__doc__)
    parser.add_argument("--stimuli", type=int, default=6, help="recall trials, of 11 s each")
    stimuli = parser.parse_args().stimuli
    with tempfile.TemporaryDirectory() as folder, Installation(folder) as site:
        os.environ.update(WORDJURY_DATA=folder, DJANGO_SETTINGS_MODULE="wordjury_site.settings")
        django.setup()
        create_studies(site, stimuli)
        url = site.serve().url
        with sync_playwright() as playwright:
            rows = measure(
                playwright.chromium.launch(executable_path=shutil.which("chromium")), url
            )
    for name, measured in rows:
        print(f"{name:42}{measured}")


if __name__ == "__main__":
    main()
