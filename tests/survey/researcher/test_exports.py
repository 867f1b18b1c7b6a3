"""What the downloads hold, and what a script that polls sees."""

import io

import pandas as pd
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from survey.admin import responses
from survey.monitoring import exports, review
from tests.survey.people import Person, results
from tests.survey.researcher.helpers import address, make_study, past, table_of, take_part


def polled(api, study, after=0, limit=3):
    rows, following = [], f"/api/v1/studies/{study.pk}/responses/?after={after}&limit={limit}"
    while following:
        page = api.get(following).data
        rows, following = rows + page["results"], page["next"]
    return rows


def test_polling_brings_changed_and_undone_answers_once(api, vote):
    person = Person(vote)
    trials = person.session["trials"][:5]
    results(*(person.entry(trial, vote="yes") for trial in trials))
    answered = [row for row in polled(api, vote) if row["participant"]]
    last = max(row["sequence"] for row in answered)
    assert polled(api, vote, last) == []
    results(person.entry(trials[3], revision=1, vote="no"))
    results(person.entry(trials[1], revision=1, vote="undo"))
    changed, undone = polled(api, vote, last, limit=1)
    assert (changed["order"], changed["vote"]) == (answered[3]["order"], "no")
    assert (undone["order"], undone["standing"]) == (answered[1]["order"], "undone")
    assert polled(api, vote, undone["sequence"]) == []
    as_csv = api.get(f"/api/v1/studies/{vote.pk}/responses/?after={last}&format=csv")
    assert list(table_of(as_csv)["vote"]) == ["no", "undo"]


def test_a_pair_with_no_counted_vote_has_one_unasked_row(api, signed_in, researcher):
    study = make_study("voting", researcher, share_size=4)
    study.items.update(extra={"origin": "recall"})
    take_part(study)
    review.exclude(study, [take_part(study)], "Rushed", researcher)
    table = table_of(signed_in.get(address("responses_csv", study)))
    unasked = table[table["standing"] == "unasked"]
    pairs = [*unasked["stimulus"], *table[table["counted"]]["stimulus"]]
    assert (len(unasked), sorted(pairs)) == (8, sorted(f"word{n}" for n in range(12)))
    expected = {"participant": "", "vote": "", "counted": False, "panel": "3", "threshold": 0.5}
    for row in unasked.astype({"panel": str}).to_dict("records"):
        assert row.items() >= (expected | {"origin": "recall"}).items()
    paged = [row["stimulus"] for row in polled(api, study) if row["standing"] == "unasked"]
    assert paged == list(unasked["stimulus"])


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@pytest.mark.parametrize("name", ["responses", "participants", "payments"])
def test_a_workbook_holds_what_the_csv_does(signed_in, researcher, name):
    study = make_study("voting", researcher, share_size=4)
    take_part(study)
    table = table_of(signed_in.get(address(f"{name}_csv", study)))
    download = signed_in.get(address(f"{name}_xlsx", study))
    sheet = pd.read_excel(io.BytesIO(download.content), keep_default_na=False, engine="calamine")
    assert download["Content-Disposition"].endswith(f'voting-{name}.xlsx"')
    pd.testing.assert_frame_equal(sheet.astype(str), table.astype(str))


def test_too_many_answers_for_a_workbook_are_refused_at_once(signed_in, vote, monkeypatch):
    take_part(vote)
    monkeypatch.setattr(responses, "MAX_IN_WORKBOOK", 5)
    assert "at most 5 answers" in signed_in.get(address("responses_xlsx", vote), follow=True).text


@pytest.mark.parametrize("name", ["participants_csv", "participants_xlsx", "payments_xlsx"])
def test_each_download_of_recruiter_ids_is_noted_once(signed_in, vote, name):
    signed_in.get(address(name, vote))
    signed_in.get(address(name, vote), {"recruiter_ids": "true"})
    assert past(vote).count("recruiter ids") == 1


@pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's plan")
def test_a_page_does_not_read_the_whole_study(vote):
    with CaptureQueriesContext(connection) as queries:
        exports.response_page(vote, after=10, limit=10)
    [query] = [each["sql"] for each in queries if "span.column1" in each["sql"]]
    with connection.cursor() as cursor:
        plan = str(cursor.execute(f"EXPLAIN QUERY PLAN {query}").fetchall())
    assert "trial_arrival (study_id=? AND arrival>? AND arrival<?)" in plan
    assert "trial_revised (study_id=? AND revised>? AND revised<?)" in plan
