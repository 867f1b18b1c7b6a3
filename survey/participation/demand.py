"""The items that still need somebody, those with the fewest answers and leases first."""

import random

from survey.models import Participant, Role
from survey.participation import sql
from survey.participation.terms import Terms

_NO_LIMIT = 2**31 - 1
# PostgreSQL makes NOT EXISTS a join, which may read all of a person's trials for each item.
_UNSEEN = """SELECT id FROM survey_item i WHERE study_id = %s AND (
                 SELECT 1 FROM survey_trial WHERE participant_id = %s AND item_id = i.id) IS NULL"""


def neediest(terms: Terms, participant: int | None, count: int) -> list[int]:
    return sql.column_in_index_order(
        f"{_UNSEEN} AND wanted AND load < %s ORDER BY load, lot LIMIT %s",
        [terms.study, participant or 0, terms.panel or _NO_LIMIT, count],
    )


def neediest_or_surplus(terms: Terms, participant: int, count: int) -> list[int]:
    """When too few items need somebody, full ones follow, first those that are only leased."""
    items = neediest(terms, participant, count)
    if len(items) == count:
        return items
    return sql.column(
        f"{_UNSEEN} AND role = %s ORDER BY wanted DESC, load, lot LIMIT %s",
        [terms.study, participant, Role.REAL.value, count],
    )


def has_room(terms: Terms, participant: int | None = None) -> bool:
    return terms.is_open and bool(neediest(terms, participant, 1))


def unseen(participant: Participant, role: Role, group: int | None = None) -> list[int]:
    """In the order of the list. Asked to sort them by id, SQLite would read every item."""
    query, values = f"{_UNSEEN} AND role = %s", [participant.study_id, participant.pk, role.value]
    if group is not None:
        query += ' AND "group" BETWEEN %s AND %s'  # With =, any index would have the order.
        values += [group, group]
    # This order only picks the index `item_role`.
    return sorted(sql.column_in_index_order(f'{query} ORDER BY "group"', values))


def draw(items: list[int], count: int) -> list[int]:
    return random.sample(items, min(count, len(items)))
