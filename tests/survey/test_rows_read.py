"""Choosing a block reads few rows, whatever PostgreSQL's statistics say of its study."""

import pytest
from django.db import connection

from survey.models import Role
from survey.participation import demand, sql
from survey.participation.terms import lock
from tests.survey.people import Person, make_study

pytestmark = [
    pytest.mark.django_db,
    pytest.mark.skipif(connection.vendor != "postgresql", reason="counts what PostgreSQL reads"),
]
ITEMS = 3000


def rows_read():
    """So far in this transaction, from the tables and indexes of items and trials."""
    [total] = sql.column(
        """SELECT SUM(pg_stat_get_xact_tuples_returned(oid)) FROM pg_class WHERE oid IN (
               SELECT unnest(ARRAY[relid, indexrelid]) FROM pg_stat_user_indexes
               WHERE relname IN ('survey_item', 'survey_trial'))"""
    )
    return total


@pytest.mark.parametrize("analysed", ["a running study", "a full study", "this study"])
def test_choosing_a_block_does_not_read_the_study(analysed):
    panel = 1 if analysed == "a full study" else 5
    Person(make_study(items=200, share_size=200, panel=panel, slug="earlier")).work()
    if analysed != "this study":
        sql.run("ANALYZE survey_item, survey_trial")
    person = Person(study := make_study(items=ITEMS, share_size=200)).row
    if analysed == "this study":
        sql.run("ANALYZE survey_item, survey_trial")
    sql.prefer_indexes()
    terms, before = lock(study.pk), rows_read()
    block = demand.neediest(terms, person.pk, 45)
    assert demand.unseen(person, Role.ANCHOR) == []
    assert demand.unseen(person, Role.REAL, group=1) == []
    assert rows_read() - before < ITEMS / 10
    assert len(block) == 45 and not person.trials.filter(item__in=block).exists()
    assert sql.column("SHOW enable_sort") == ["on"]
