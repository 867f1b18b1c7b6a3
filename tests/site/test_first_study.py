"""The guide's words in bold are the whole text of a control or heading on some rendered page."""

import re
from html.parser import HTMLParser

from django.urls import resolve, reverse

from benchmarks.background import import_file
from benchmarks.freezing import freeze
from survey.design.studies import create_study, set_state
from tests.benchmarks import studies
from tests.library.tasks import making
from tests.needs import ROOT
from vectors.scoring import score
from vectors.storing import store_model
from wordjury.data import STARTER
from wordjury_base import jobs

LABELLED = {"a", "button", "label", "h1", "h2"}


class Pages(HTMLParser):
    def __init__(self):
        super().__init__()
        self.labels, self.links, self.depth = set(), [], 0

    def handle_starttag(self, tag, attributes):
        self.depth += tag in LABELLED
        if tag == "a":
            self.links.append(dict(attributes).get("href", ""))

    def handle_endtag(self, tag):
        self.depth -= tag in LABELLED

    def handle_data(self, text):
        if self.depth:
            self.labels.add(" ".join(text.split()).rstrip(":"))


def crawl(client, pages):
    """Every page that links lead to, downloads aside."""
    seen = set()
    while pages.links:
        link = pages.links.pop()
        path, _, query = link.partition("?")
        is_page = path.startswith("/admin/") and path.endswith("/") and "download" not in path
        if is_page and (key := (path, bool(query))) not in seen:
            seen.add(key)
            if resolve(path).url_name != "logout":
                pages.feed(client.get(link, follow=True).content.decode())


def test_the_guide_uses_labels_that_the_pages_have(signed_in, researcher):
    recall = making.recall(["large", "lagre"], ["large"])
    import_file("recall.csv", recall.to_csv().encode(), researcher, holds="recall", language="en")
    standard = freeze(studies.sorted_cards(researcher), researcher)
    score(store_model(STARTER, name="Starter", owner=researcher), standard)
    store_model(STARTER, name="Not yet scored", owner=researcher)
    set_state(studies.voted(researcher), "open")
    create_study("recall", recall[["stimulus"]], slug="draft", owner=researcher, rehearsal=True)
    jobs.run_pending()

    pages = Pages()
    new = {"title": "Words", "language": "en", "share_size": 9, "text": "stimulus\ntown\nroad"}
    preview = signed_in.post(reverse("admin:survey_study_add") + "?preset=recall", new)
    pages.feed(preview.content.decode())
    crawl(signed_in, pages)

    guide = " ".join((ROOT / "docs/first-study.md").read_text().split())
    labels = set(re.findall(r"\*\*(.+?)\*\*", guide))
    assert len(labels) > 30
    assert labels - pages.labels == set()
