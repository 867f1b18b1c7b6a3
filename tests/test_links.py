"""Every relative link in the README, the changelog and the manual leads somewhere."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.needs import ROOT

MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *MANUAL]
MARKDOWN = MarkdownIt().enable("table")


def rendered(page):
    return MARKDOWN.render(page.read_text("utf-8"))


def anchors(page):
    """As GitHub names them: in lower case, without punctuation, and with repeats numbered."""
    names = []
    for heading in re.findall(r"<h\d>(.*?)</h\d>", rendered(page)):
        text = re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading)
        names.append(text.lower().replace(" ", "-"))
    repeats = {f"{name}-{n}" for name in names for n in range(1, names.count(name))}
    return set(names) | repeats


def links(page):
    """Each relative link and image, as the file and the anchor that it names."""
    for address in re.findall(r'<(?:a href|img src)="(.*?)"', rendered(page)):
        link = urlsplit(unquote(address))
        if not link.scheme:
            yield (page.parent / link.path).resolve() if link.path else page, link.fragment


def broken_links(page):
    return [
        (file.name, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found_unless_it_is_in_code(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# Each other's `words`\n\n[Good](page.md#each-others-words), [bad](#words), "
        '[gone](gone.md), <img src="gone.png">, [far](https://example.org/), `[code](code.md)`'
    )
    assert broken_links(page) == [("page.md", "words"), ("gone.md", ""), ("gone.png", "")]


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert set(MANUAL) - {file for file, _ in links(index)} == {index}


def test_every_image_is_shown():
    shown = {file for page in PAGES for file, _ in links(page)}
    assert set((ROOT / "docs" / "images").iterdir()) - shown == set()
