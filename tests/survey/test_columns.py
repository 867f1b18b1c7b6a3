"""Columns that the database joins hold what its rows hold."""

import numpy as np
import pytest

from survey.columns import read_columns, read_spans
from survey.kinds import get_kind
from survey.monitoring import exports
from survey.simulation.rehearsal import rehearse
from tests.survey.people import ANSWERS, make_study

pytestmark = pytest.mark.django_db

TYPES = {"whole": "i8", "real": "f8", "truth": "?", "text": "O"}
ROW = """SELECT CAST(%s AS BIGINT) AS whole, CAST(%s AS DOUBLE PRECISION) AS "real",
                %s = 1 AS truth, CAST(%s AS TEXT) AS "text" """
ROWS = [
    (2**62 + 1, 0.1 + 0.2, 1, 'a "quoted",\nline\\'),
    (-3, None, 0, ""),
    (0, 1e-12, 0, "[1, 2]"),
    (7, 123456789012.34567, 1, "語 🙂\u2028\x1f"),
    (8, 4.0, 1, None),
]


def test_every_value_comes_back_exactly():
    values = [value for row in ROWS for value in row]
    found = read_columns(" UNION ALL ".join([ROW] * len(ROWS)), values, TYPES)
    for (name, type), given in zip(TYPES.items(), zip(*ROWS, strict=True), strict=True):
        np.testing.assert_array_equal(found[name], np.array(given, type), strict=True)


def test_each_span_has_its_own_rows_or_none():
    numbers = "SELECT n.column1 AS whole FROM (VALUES (1), (2), (9)) n"
    query = f"{numbers} WHERE n.column1 BETWEEN span.column1 AND span.column2"
    spans = read_spans(query, [(1, 2), (3, 4), (5, 2**62)], {"whole": "i8"})
    assert [span["whole"].tolist() for span in spans] == [[1, 2], [], [9]]


@pytest.mark.parametrize("kind", ANSWERS)
def test_an_export_is_the_stored_answers_in_chunks_of_any_size(monkeypatch, kind):
    rehearse(study := make_study(kind, rehearsal=True), 3)
    whole = exports.responses_frame(study)
    declared = get_kind(kind)
    columns = ["time_ms", *declared.answer_columns]
    stored = declared.answer_model.objects.order_by("trial__arrival", "pk").values_list(*columns)
    given = whole[columns].astype(object).where(whole[columns].notna(), None)
    assert [*map(tuple, given.to_numpy())] == list(stored)
    monkeypatch.setattr(exports, "_CHUNK", 4)
    assert exports.responses_frame(study).equals(whole)
    brief = exports.responses_frame(study, brief=True)
    assert "answered_at" not in brief and brief.equals(whole[brief.columns])
