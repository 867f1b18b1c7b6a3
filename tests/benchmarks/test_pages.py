import io
import zipfile

import pandas as pd
import pytest
from django.urls import reverse

from benchmarks.admin import study
from benchmarks.freezing import freeze
from benchmarks.importing import import_standard
from benchmarks.models import GoldStandard
from survey.models import Study
from tests.benchmarks import studies
from wordjury import data
from wordjury.errors import InputError
from wordjury.tasks import get_task
from wordjury.tasks.base import Output
from wordjury_base import jobs

pytestmark = pytest.mark.django_db


def of_study(view, study, *more):
    return reverse(f"admin:benchmarks_{view}", args=[study.pk, *more])


def of_standard(view, standard, *more):
    return of_study(f"goldstandard_{view}", standard, *more)


def test_results_can_be_searched_and_downloaded(signed_in, voted):
    page = signed_in.get(of_study("results", voted), {"q": "町", "only": "rejected"})
    assert [row[1][0] for row in page.context["listing"]["rows"]] == ["=1+1"]
    assert "simulated participants" in page.text
    assert (
        "Simulated responses"
        in signed_in.get(of_study("results_file", voted, "shares", "svg")).text
    )
    table = signed_in.get(of_study("results_file", voted, "verdicts-table", "csv"))
    assert len(b"".join(table).splitlines()) == 1 + len(studies.RATES)
    for name, ending in [("shares", "gif"), ("saturation", "svg"), ("rounds-table", "csv")]:
        assert signed_in.get(of_study("results_file", voted, name, ending)).status_code == 404


def test_results_of_votes_read_no_vote(signed_in, voted, django_assert_max_num_queries):
    with django_assert_max_num_queries(12) as queries:
        signed_in.get(of_study("results", voted))
    assert not any("survey_trial" in query["sql"] for query in queries)


def test_a_study_without_answers_says_so(signed_in, researcher):
    empty = studies.made("recall", pd.DataFrame({"stimulus": ["big"]}), researcher)
    for view in ("results", "curate", "make_voting"):
        assert "No answers count yet" in signed_in.get(of_study(view, empty)).text


def test_a_stimulus_with_many_words_is_curated_a_page_at_a_time(signed_in, recalled, monkeypatch):
    def listed(**query):
        page = signed_in.get(of_study("curate", recalled), query)
        assert "5 words for" in page.text
        return [word["candidate"] for word in page.context["words"]]

    whole = listed()
    monkeypatch.setattr("benchmarks.kinds.recall.pages.WORDS_SHOWN", 3)
    assert (listed(), listed(words=2)) == (whole[:3], whole[3:])
    assert whole[0] == "enormuos"
    assert "words=2" in signed_in.get(of_study("curate", recalled)).text


def test_a_large_study_answers_at_once_and_then_works(signed_in, sorted_cards, monkeypatch):
    monkeypatch.setattr(study, "SLOW_FROM", 1)
    url = of_study("results", sorted_cards)
    assert "Working through the answers" in signed_in.get(url).text
    assert "jewel" in signed_in.get(url, {"now": 1}).text
    assert "jewel" in signed_in.get(url).text


def test_a_large_study_is_frozen_by_a_job(signed_in, voted, monkeypatch):
    monkeypatch.setattr(study, "SLOW_FROM", 1)
    signed_in.post(of_study("freeze", voted), {"name": "N", "threshold": 0.7, "method": "majority"})
    assert not GoldStandard.objects.exists()
    [job] = jobs.run_pending()
    standard = GoldStandard.objects.get()
    assert (job.result_url, standard.recipe["threshold"]) == (standard.get_absolute_url(), 0.7)


@pytest.mark.parametrize("fixture", ["voted", "sorted_cards"])
def test_every_page_and_file_of_a_version(request, fixture, signed_in, researcher):
    first, second = (
        freeze(request.getfixturevalue(fixture), researcher, name=name) for name in "AB"
    )
    assert "There is a later version" in signed_in.get(of_standard("change", first)).text
    assert "The two have the same" in signed_in.get(of_standard("versions", second)).text
    assert "In both" in signed_in.get(of_standard("compare", second), {"with": first.pk}).text
    for name in signed_in.get(of_standard("table", second)).context["lists"]:
        assert signed_in.get(of_standard("table", second), {"list": name}).context["listing"][
            "rows"
        ]
    archive = zipfile.ZipFile(io.BytesIO(b"".join(signed_in.get(of_standard("download", second)))))
    charts = signed_in.get(of_standard("change", second)).context["charts"]
    assert len([name for name in archive.namelist() if name.endswith(".png")]) == len(charts) == 3
    alone = b"".join(signed_in.get(of_standard("file", second, "judgments.csv")))
    assert alone == archive.read("judgments.csv")
    assert signed_in.get(of_standard("file", second, "../secret-key")).status_code == 404
    listed = signed_in.get(reverse("admin:benchmarks_goldstandard_changelist")).context["cl"]
    assert list(listed.result_list) == [second]


def test_another_researcher_sees_nothing_until_it_is_shared(
    signed_in, voted, recalled, researcher, colleague
):
    standard, own = freeze(voted, researcher), import_standard(data.RESNIK.path, owner=colleague)
    hidden = import_standard(data.TOTH.path, owner=researcher)
    views = ("change", "table", "versions", "compare", "sharing", "download", "history", "delete")
    urls = [of_standard(view, standard) for view in views]
    urls += [of_standard("file", standard, "standard.csv"), of_study("freeze", voted)]
    urls += [of_study(view, recalled) for view in ("results", "curate", "make_voting")]
    urls += [of_study("results_file", voted, "shares", "csv")]
    urls += [of_standard("compare_file", own, hidden.pk, "csv")]
    urls += [f"{of_standard('compare', own)}?with={hidden.pk}"]
    visitor = type(signed_in)()
    visitor.force_login(colleague, backend="django.contrib.auth.backends.ModelBackend")
    assert {visitor.get(url).status_code for url in urls} == {404}
    signed_in.post(
        of_standard("sharing", standard), {"name": "Ours", "collaborators": colleague.pk}
    )
    assert "Ours" in visitor.get(of_standard("change", standard)).text


def test_a_version_is_deleted_by_its_typed_name(signed_in, voted, researcher):
    url = of_standard("delete", freeze(voted, researcher, name="Mine"))
    assert "synonyms" in signed_in.post(url, {"name": "Yours"}).text
    signed_in.post(url, {"name": "Mine"})
    assert (GoldStandard.objects.count(), Study.objects.count()) == (0, 1)


@pytest.mark.parametrize(
    ("kind", "items"),
    [
        ("recall", {"stimulus": ["big"]}),
        ("voting", {"stimulus": ["big"], "candidate": ["tiny"]}),
        ("cardsort", {"word1": ["car"], "word2": ["auto"]}),
    ],
)
def test_the_first_answer_already_has_its_page_and_figures(signed_in, researcher, kind, items):
    young = studies.made(kind, pd.DataFrame(items), researcher)
    studies.played(young, 1, {("big",): "big"} if kind == "recall" else {("big", "tiny"): 0})
    page = signed_in.get(of_study("results", young))
    assert all("<svg" in signed_in.get(f"{one['url']}.svg").text for one in page.context["charts"])
    onward = signed_in.get(of_study("curate" if kind == "recall" else "freeze", young))
    assert ("Nobody gave a word" if kind == "recall" else "short of its panel") in onward.text


def test_freezing_warns_of_flagged_people_whom_nobody_reviewed(signed_in, researcher):
    vote = studies.voted(researcher)
    assert "flagged" not in signed_in.get(of_study("freeze", vote)).text
    vote.participants.filter(pk=vote.participants.first().pk).update(flags={"too_fast": "Fast."})
    assert "1 flagged person has not been reviewed" in signed_in.get(of_study("freeze", vote)).text


def test_a_vote_gets_attention_checks_that_are_not_among_its_pairs(signed_in, researcher):
    recall = studies.recalled(researcher)
    form = {"title": "Vote", "slug": "vote", "panel": 3, "checks": "on"}
    signed_in.post(of_study("make_voting", recall), form)
    items = Study.objects.get(slug="vote").items
    assert items.filter(role="check").count() == 5
    assert items.get(content__stimulus="big", content__candidate="large").role == "real"
    assert "gone to a vote already" in signed_in.get(of_study("make_voting", recall)).text


@pytest.mark.parametrize("name", ["standard.csv", "verdicts.csv", "judgments.csv"])
def test_a_rehearsals_tables_say_that_they_are_simulated(signed_in, researcher, name):
    standard = freeze(studies.voted(researcher), researcher)
    reply = signed_in.get(of_standard("file", standard, name))
    assert pd.read_csv(io.BytesIO(reply.getvalue()))["simulated"].all()


def test_a_task_that_makes_no_standard_offers_its_downloads(signed_in, sorted_cards, monkeypatch):
    task = get_task("ratings")
    words = Output("words", "", lambda found, _: "\n".join(found.table["word1"]), "w.txt", "Words")
    monkeypatch.setattr(task, "standard_type", None)
    monkeypatch.setattr(task, "outputs", (words,))
    page = signed_in.get(of_study("results", sorted_cards)).text
    url = of_study("results_file", sorted_cards, "w", "txt")
    assert (url in page, "Freeze a standard" in page) == (True, False)
    reply = signed_in.get(url)
    assert set(reply.text.split()) == {first for first, _ in studies.SCORES}
    assert "simulated" in reply["Content-Disposition"]
    assert signed_in.get(of_study("freeze", sorted_cards)).url == of_study("results", sorted_cards)
    with pytest.raises(InputError, match="makes no standard"):
        freeze(sorted_cards, None)
