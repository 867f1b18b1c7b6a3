"""A study's own words: in the form, from a table and through the API."""

import io
import re
from importlib import import_module
from pkgutil import iter_modules

import pandas as pd
import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.template import Context
from django.utils.html import linebreaks

from benchmarks.study_records import study_record
from survey import migrations
from survey.design import editing
from survey.kinds import all_kinds
from survey.languages import ENGLISH, LANGUAGES
from survey.models import Role, Study
from survey.models.wording import copy_wording, own_texts
from survey.participation.pages import study_html
from survey.wording import mixing
from survey.wording.editing import change_wording
from survey.wording.formatting import formatted
from survey.wording.rendering import engine, voice_of
from survey.wording.sentences import lines_of, short_name
from survey.wording.table import load_wording, wording_table
from survey.wording.voice import BLANK, Voice
from tests.survey import people
from tests.survey.researcher.helpers import address, make_study, take_part
from wordjury.errors import InputError
from wordjury.tables import Upload

pytestmark = pytest.mark.django_db

QUESTION = "Is the second word a synonym of the first?"
PROGRESS = "{done} of {size} done"
MINUTES = "Time needed: about {minutes} min"


def page_of(client, study):
    return client.get(study.get_absolute_url()).text


def translation_of(study, word="תרגום"):
    lines = [line for line in lines_of(study) if line.is_shown]
    return {
        line.key: " ".join([word, *(blank[0] for blank in BLANK.finditer(line.key))])
        for line in lines
    }


def created(owner, language, kind="voting", **fields):
    words = all_kinds()[kind].shape.words
    items = [{name: f"ש{n}{place}" for place, name in enumerate(words)} for n in range(12)]
    if all_kinds()[kind].needs_context:
        items = [item | {"context": f"א **{item[words[0]]}** ב"} for item in items]
    fields = {"slug": "own", "title": "מחקר", "language": language} | fields
    return editing.create(kind, pd.DataFrame(items), owner, "a test", **fields)


@pytest.mark.parametrize("kind", all_kinds())
def test_a_study_that_words_every_sentence_shows_no_english(client, researcher, kind):
    study = created(researcher, "he", kind)
    change_wording(study, translation_of(study), researcher)
    editing.change_state(study, "open")
    page = page_of(client, study)
    assert '<html lang="he" dir="rtl">' in page
    withdrawal = client.get(re.search(r'href="(/withdraw/[^"]+)"', page)[1].replace("&amp;", "&"))
    for html in (page, withdrawal.text):
        labels = re.findall(r'(?:aria-label|placeholder|title)="([^"]*)"', html)
        text = re.sub(r"<(script|kbd|a href)[^>]*>.*?</(script|kbd|a)>|<[^>]+>|\{\w+\}", " ", html)
        assert re.findall(r"[A-Za-z]{3,}", " ".join([text, *labels])) == []
    assert not study.items.filter(role=Role.PRACTICE).exists()


def test_own_sentences_stay_text_and_stay_in_their_study(client, vote, researcher):
    other = make_study("voting", researcher, slug="other")
    hostile = '"><script>x</script> 100% %(a)s {{ study }}'
    change_wording(vote, {"Progress": hostile, MINUTES: "<b>{minutes}</b> %s"}, researcher)
    page = page_of(client, vote)
    assert 'aria-label="&quot;&gt;&lt;script&gt;x&lt;/script&gt; 100% %(a)s {{ study }}"' in page
    assert re.search(r"&lt;b&gt;\d+&lt;/b&gt; %s", page)
    assert 'aria-label="Progress"' in page_of(client, other)


@pytest.mark.parametrize(
    ("texts", "refusal"),
    [
        ({PROGRESS: "{done} fertig"}, "keep the blank {size}"),
        ({PROGRESS: "{done} von {Größe}"}, "{Größe} would not be filled in"),
        ({QUESTION: "{word}?"}, "blanks: none"),
        ({QUESTION: "x" * 1001}, "1,000 characters"),
        ({"No such sentence": "x"}, "have no sentence"),
        ({"[title]": "x" * 201}, "200 characters"),
    ],
)
def test_a_wrong_text_saves_nothing(api, draft, texts, refusal):
    wording = {"Start": "Go", "[consent]": "Ours"} | texts
    reply = api.patch(f"/api/v1/studies/{draft.pk}/wording/", {"wording": wording}, format="json")
    assert reply.status_code == 400
    assert refusal in str(reply.json())
    draft.refresh_from_db()
    assert (own_texts(draft), draft.consent) == ({}, "")


def test_the_api_lists_changes_and_restores_sentences(api, researcher):
    study = make_study("voting", researcher, language="ja")
    path = f"/api/v1/studies/{study.pk}/wording/"
    reply = api.patch(path, {"wording": {"Yes [vote]": "うん"}}, format="json").json()
    assert reply["model_written"]
    row = {"screen": "voting", "english": "Yes [vote]", "standard": "はい", "wording": "うん"}
    assert row in reply["sentences"]
    api.patch(path, {"wording": {"Yes [vote]": ""}}, format="json")
    assert row | {"wording": ""} in api.get(path).json()["sentences"]


def test_a_plural_is_worded_for_its_number():
    text = "{% blocktranslate count n=n %}One card{% plural %}{{ n }} cards{% endblocktranslate %}"
    template = engine().from_string("{% load i18n %}" + text)
    voice = Voice(ENGLISH, {"{n} cards [for 3]": "{n} карты"})
    said = [template.render(Context({"n": n, "voice": voice})) for n in (1, 3, 5)]
    assert said == ["One card", "3 карты", "5 cards"]


def test_once_people_have_joined_only_title_and_consent_change(vote, researcher):
    change_wording(vote, {QUESTION: "Same?"}, researcher)
    take_part(vote)
    for texts in ({QUESTION: ""}, {"Start": "Go"}, {"[instructions]": "Hurry"}):
        with pytest.raises(InputError, match="people have joined"):
            change_wording(vote, texts, researcher)
    change_wording(vote, {QUESTION: "Same?", "[consent]": "Ours"}, researcher)
    take_part(vote)
    change_wording(vote, {"[consent]": "Nobody agreed to this"}, researcher)

    vote.refresh_from_db()
    frozen = study_record(vote, {})["wording"]
    assert frozen["consents"] == [{"version": 1, "text": ""}, {"version": 2, "text": "Ours"}]
    said = {one["english"]: one["text"] for one in frozen["sentences"]}
    assert said[QUESTION] == "Same?"
    assert any(text.startswith("Taking part is voluntary") for text in said.values())
    assert "Return to SONA for your credit" not in said


def test_a_stale_form_keeps_what_a_colleague_changed(signed_in, draft, researcher):
    form = signed_in.get(address("wording", draft)).context["form"]
    sent = {field.name: field.value() or "" for field in form} | {short_name(QUESTION): "Same?"}
    change_wording(draft, {"Start": "Go"}, researcher)
    previewed = signed_in.post(address("preview_wording", draft), sent).text
    assert "Same?" in previewed
    assert own_texts(draft) == {"Start": "Go"}
    assert signed_in.post(address("wording", draft), sent).status_code == 302
    assert own_texts(draft) == {"Start": "Go", QUESTION: "Same?"}


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_downloaded_table_loads_into_another_study(signed_in, draft, researcher, ending):
    texts = {
        "Start": "=Los; jetzt",
        "No [vote]": "NA",
        "Yes [vote]": "1",
        QUESTION: '„Gleich“, "x"?',
    }
    change_wording(draft, texts | {"[consent]": "Of the first study"}, researcher)
    reply = signed_in.get(address(f"wording_{ending}", draft))
    other = make_study("voting", researcher, slug="other", state=None)
    table = SimpleUploadedFile(f"wording.{ending}", reply.getvalue())
    signed_in.post(address("upload_wording", other), {"table": table})
    other.refresh_from_db()
    assert (own_texts(other), other.consent) == (texts, "")


def test_a_translators_table_is_read_as_excel_saves_it(researcher):
    study = make_study("voting", researcher, language="fi", consent="Kept")
    table, instructions = wording_table(study), "# Ohje\n\n- **yksi**; kaksi\n  - kolme\n\n# Loppu"
    table.loc[table["english"] == "[instructions]", "wording"] = instructions
    table.loc[table["english"] == "Start", "wording"] = " Käynnistä "
    table.loc[len(table)] = ["", "Rate each card", "", "Arvioi"]
    saved = table.to_csv(sep=";", index=False).encode("cp1252")
    notes = load_wording(study, Upload("fi.csv", saved), researcher)
    assert "left out 1 whose English is not on this study’s pages" in notes[-1]
    study.refresh_from_db()
    assert study.instructions == instructions
    assert (own_texts(study), study.consent) == ({"Start": "Käynnistä"}, "Kept")


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (f"english,wording\nStart,Los\n{PROGRESS},fertig\n", "t.csv, line 3: keep the blank"),
        ("english,wording\nStart,Los\nStart,Ab\n", "line 3: an earlier line"),
        ("english,wording\nStart,\n", "words none of this study"),
        ("word1,word2\ncat,dog\n", "english"),
    ],
)
def test_a_wrong_table_is_refused_with_its_line(draft, text, refusal):
    with pytest.raises(InputError, match=refusal):
        load_wording(draft, Upload("t.csv", text.encode()), None)
    assert own_texts(draft) == {}


def test_long_texts_take_formatting_and_nothing_else():
    html = formatted(
        "# Aim\n**Be** *quick*\nnow\n\n1. [a](https://example.org/?a=1&b)\n"
        "2. [b](javascript:x) [c](/admin/) ![d](data:image/png;base64,AA) <img src=x> &amp;"
    )
    assert "<h2>Aim</h2>" in html
    assert "<strong>Be</strong> <em>quick</em><br" in html
    link = '<a href="https://example.org/?a=1&amp;b" target="_blank" rel="noreferrer">'
    assert re.findall("<a [^>]*>|<img", html) == [link]
    assert "&lt;img src=x&gt; &amp;amp;" in html
    assert "<img" not in formatted("![a](https://example.org/a.png)")


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Leser*innen und Hörer*innen", "Leser*innen und Hörer*innen"),
        ("*Jede*r* liest, **jede*r** hört", "<em>Jede*r</em> liest, <strong>jede*r</strong> hört"),
        ("walk**ed**, *goed and *runned", "walk<strong>ed</strong>, *goed and *runned"),
        ("请**注意：**这是*第一*步", "请<strong>注意：</strong>这是<em>第一</em>步"),
        ("**一**と**「二」**です", "<strong>一</strong>と<strong>「二」</strong>です"),
        ("**단어(예)**를 * 보세요 *", "<strong>단어(예)</strong>를 * 보세요 *"),
    ],
)
def test_stars_are_read_as_each_language_writes_them(text, html):
    assert formatted(text) == f"<p>{html}</p>\n"


def test_an_upgrade_leaves_the_pages_of_earlier_studies_as_they_were(client, researcher):
    text = "1. Write *one* word\r\n# 5 <is> best"
    opened = make_study("voting", researcher, language="de-AT", instructions=text, consent="- a")
    draft = make_study("voting", researcher, slug="draft", language="de", state=None)
    migration = next(m for m in _migrations() if hasattr(m, "keep_pages_as_they_were"))
    migration.keep_pages_as_they_were(apps, None)
    page = page_of(client, opened)
    assert linebreaks(text, autoescape=True) in page
    assert "<p>- a</p>" in page
    assert '<html lang="en"' in page
    assert Study.objects.get(pk=draft.pk).page_language == ""


def _migrations():
    return [import_module(f"survey.migrations.{m.name}") for m in iter_modules(migrations.__path__)]


def test_english_pages_for_other_words_must_be_chosen(signed_in, api, researcher):
    study = created(researcher, "he")
    change_wording(study, {"Start": "התחל"}, researcher)
    assert (
        "sentences are in English"
        in signed_in.post(address("state", study), {"state": "open"}).text
    )
    assert api.post(f"/api/v1/studies/{study.pk}/state/", {"state": "open"}).status_code == 400
    assert Study.objects.get(pk=study.pk).state == "draft"
    editing.change_state(study, "open", force=True)
    editing.change_state(study, "paused")
    editing.change_state(study, "open")
    editing.change_state(created(researcher, "he", slug="chosen", page_language="en"), "open")
    assert Study.objects.filter(state="open").count() == 2


def test_an_open_study_cannot_be_changed_into_two_languages(researcher):
    study = created(researcher, "he")
    change_wording(study, translation_of(study), researcher)
    editing.change_state(study, "open")
    with pytest.raises(InputError, match="mix two languages"):
        change_wording(study, {"Start": ""}, researcher)
    other = created(researcher, "en", slug="other")
    editing.change_state(other, "open")
    with pytest.raises(InputError, match="mix two languages"):
        editing.change_study(other, {"language": "fi"}, researcher)
    assert editing.change_study(other, {"language": "de"}, researcher).shown_language == "de"


def test_checks_and_practice_of_another_language_do_not_slip_in(researcher):
    study = created(researcher, "en")
    Study.objects.filter(pk=study.pk).update(language="de")
    with pytest.raises(mixing.MixedLanguages, match="ready-made checks in English"):
        editing.change_state(study, "open")
    study.items.filter(role=Role.CHECK).delete()
    editing.change_state(study, "open")
    practice = study.items.get(role=Role.PRACTICE).content
    assert tuple(practice.values()) in all_kinds()["voting"].practice["de"]


def test_a_copy_in_another_language_does_not_open_with_the_first_ones_sentences(researcher):
    original, copy = created(researcher, "de"), created(researcher, "fr", slug="copy")
    change_wording(original, {"Start": "Los"}, researcher)
    copy_wording(original, copy)
    with pytest.raises(mixing.MixedLanguages, match="written for pages in “de”"):
        editing.change_state(copy, "open")
    change_wording(copy, {"Start": "Allons-y"}, researcher)
    editing.change_state(copy, "open")
    assert own_texts(original) == {"Start": "Los"}


def test_rewording_one_sentence_does_not_hide_that_others_are_in_the_old_language(researcher):
    study = created(researcher, "de")
    change_wording(study, {"Start": "Los", "Close": "Zu", "Cancel": "Stop"}, researcher)
    study = editing.change_study(study, {"language": "fr"}, researcher)
    with pytest.raises(InputError, match="pages in “de”; this leaves 1, such as “Zu”"):
        change_wording(study, {"Start": "Allons-y", "Cancel": "Stop"}, researcher)
    assert mixing.mixed_parts(study)
    change_wording(study, {"Start": "Allons-y", "Cancel": "Stop", "Close": ""}, researcher)
    assert not mixing.mixed_parts(study)


def test_the_command_takes_a_table_and_leaves_no_study_when_it_refuses(tmp_path, monkeypatch):
    monkeypatch.setattr("wordjury_base.installation.prepare", lambda: None)
    items, table = tmp_path / "items.csv", tmp_path / "wording.csv"
    items.write_text("stimulus,candidate\nnyumba,makao\n")
    create = ["study", "create", "voting", items, "--slug", "sw", "--language", "sw"]
    with pytest.raises(Exception, match="--page-language en"):
        call_command(*create, "--open")
    call_command(*create, stdout=io.StringIO())
    call_command("study", "wording", "sw", "-o", table, stdout=io.StringIO())
    filled = pd.read_csv(table)
    filled["wording"] = filled["english"].map(translation_of(Study.objects.get(), "neno"))
    filled.to_csv(table, index=False)
    call_command(*create, "--slug", "two", "--open", "--wording", table, stdout=io.StringIO())
    assert own_texts(Study.objects.get(slug="two", state="open"))["Start"] == "neno"


@pytest.mark.parametrize(("asked", "code"), [("zh-CN", "zh"), ("pt-BR", "pt"), ("fi", "en")])
def test_a_page_without_a_study_follows_the_browser(client, asked, code):
    page = client.get("/withdraw/", headers={"Accept-Language": asked}).text
    assert LANGUAGES[code].find("Erase my answers") in page


@pytest.mark.parametrize("kind", ["voting", "rating", "bestworst"])
def test_the_last_screens_heading_is_escaped_once(kind, researcher):
    study = people.make_study(kind, state="draft")
    [heading] = [line.key for line in lines_of(study) if line.key.startswith("That was the last")]
    change_wording(study, {heading: "That's all: <Q&A>"}, researcher)
    assert "<h1>That&#x27;s all: &lt;Q&amp;A&gt;</h1>" in study_html(study, voice_of(study))
