"""The rows of the export of responses: what is read of each answer, and what is filled in."""

import json
from itertools import chain
from typing import TYPE_CHECKING, Any

from django.db import connection, models
from django.db.models import QuerySet

from survey.columns import Columns, Types
from survey.kinds import get_kind
from survey.models import Exclusion, Participant, Role, Standing, Study
from survey.monitoring import review
from survey.participation import counting, sql

if TYPE_CHECKING:
    from pandas import DataFrame

_ITEMS = 'SELECT id, content, role, audit, "group", extra FROM survey_item WHERE'
_SEQUENCE = "COALESCE(revised, arrival)"
# What each row takes from its trial and its answer, and as which type.
_SELECTED = {
    "participant": ("participant_id", "i8"),
    "item": ("item_id", "i8"),
    "standing": ("CASE standing WHEN 'open' THEN 'undone' ELSE standing END", "O"),
    "share": ("share", "i8"),
    "order": ("t.position", "i8"),
    "arrival": ("arrival", "i8"),
    "sequence": (_SEQUENCE, "i8"),
    "time_ms": ("time_ms", "i8"),
    "away_ms": ("away_ms", "i8"),
    "answered_at": ("SUBSTR(CAST(answered_at AS TEXT), 1, 19)", "O"),
    "late": ("late", "?"),
    "arrangement": ("arrangement", "i8"),
}
_CIRCUMSTANCES = ["share", "order", "arrival", "time_ms", "away_ms", "answered_at", "late"]
NOT_IN_BRIEF = {*_CIRCUMSTANCES, "flags", "exclusion"} - {"time_ms"}


def query(study: Study, *, sequenced: bool) -> str:
    """For `read_spans`. In the order of arrival, or if `sequenced` of the latest change."""
    kind = get_kind(study.kind)

    def in_span(number: str) -> str:
        return f"study_id = {study.pk:d} AND {number} > span.column1 AND {number} <= span.column2"

    which, order = f"{in_span('arrival')} AND standing <> 'open'", "arrival"
    if sequenced:  # Each half has its own index.
        which = f"({in_span('arrival')} AND revised IS NULL) OR ({in_span('revised')})"
        order = _SEQUENCE
    if "position" in kind.answer_columns:
        order += ", a.position"
    selected = [f'{value} AS "{name}"' for name, (value, _) in _SELECTED.items()]
    selected += [f'a."{column}"' for column in kind.answer_columns]
    return f"""
        SELECT {", ".join(selected)} FROM survey_trial t
        JOIN {kind.answer_model._meta.db_table} a ON trial_id = t.id AND a.revision = t.revision
        WHERE {which} ORDER BY {order}"""


def types(study: Study, left_out: set[str]) -> Types:
    """Of the columns to read."""

    def type_of(field: Any) -> str:
        if isinstance(field, models.BooleanField) and not field.null:
            return "?"
        if isinstance(field, models.IntegerField) and not field.null:
            return "i8"
        return "f8" if isinstance(field, models.IntegerField | models.FloatField) else "O"

    kind = get_kind(study.kind)
    own = {name: type_of(kind.answer_model._meta.get_field(name)) for name in kind.answer_columns}
    return {name: type for name, (_, type) in _SELECTED.items() if name not in left_out} | own


class Table:
    """Fills in each row's words and people, which are read once and not for every row."""

    def __init__(self, study: Study, left_out: set[str]) -> None:
        self.study, self.kind = study, get_kind(study.kind)
        self.constants = {"simulated": study.rehearsal, **self.kind.rule_values(study)}
        self.content = self.kind.trial_shape.columns(_item_keys(study, "content"))
        own = [
            *("participant", *self.content, *self.kind.derived_columns, *self.kind.answer_columns),
            *("counted", "standing", "panel", *self.kind.design_columns, *_CIRCUMSTANCES),
            *("flags", "exclusion", *self.constants),
        ]
        if "sequence" not in left_out:
            own.append("sequence")
        self.further = {
            name: f"item_{name}" if name in own else name for name in _item_keys(study, "extra")
        }
        self.own = [name for name in own if name not in left_out]
        self.columns = self.own + sorted(self.further.values())

    def read_all(self) -> None:
        self.people = people_frame(self.study, review.people(self.study))
        self.items = self._items(sql.rows(f"{_ITEMS} study_id = %s", [self.study.pk]))

    def read_only(self, people: list[int], items: list[int]) -> None:
        """For a page, which should cost the same however large the study is."""
        self.people = people_frame(self.study, review.people(self.study).filter(pk__in=set(people)))
        parts = counting.in_parts(set(items))
        rows = [sql.rows(f"{_ITEMS} id IN ({sql.marks(some)})", some) for some in parts]
        self.items = self._items([*chain(*rows)])

    def _items(self, rows: list[Any]) -> "DataFrame":
        from pandas import DataFrame, Series

        def spread(texts: "Series", names: list[str]) -> "DataFrame":
            objects = json.loads(f"[{','.join(texts.tolist())}]")
            return DataFrame(objects, texts.index, names, dtype="str").fillna("")

        items = DataFrame(rows, columns=["pk", "content", "role", "audit", "group", "extra"])
        items = items.set_index("pk").astype({"audit": bool})
        content = spread(items.pop("content"), self.content)
        further = spread(items.pop("extra"), list(self.further)).rename(columns=self.further)
        items[self.kind.group_name] = items.pop("group").astype("Int64")
        items["anchor"] = items["role"] == Role.ANCHOR
        quota = Series(self.study.panel, items.index, dtype="Int64")
        items["panel"] = quota.where(items["role"] == Role.REAL)
        return items.filter(self.own).join([content, further])

    def frame(self, chunk: Columns) -> "DataFrame":
        from pandas import DataFrame

        own = DataFrame(chunk, copy=False)
        own = own.astype({name: "str" for name in chunk if chunk[name].dtype == object})
        own = own[own["participant"].isin(self.people.index)]  # Some may just have been erased.
        people, items = self.people.loc[own["participant"]], self.items.loc[own["item"]]
        own["swapped"] = own["arrangement"] != 0
        own["counted"] = own["standing"] == Standing.COUNTED.value
        if "answered_at" in own:
            own["answered_at"] = own["answered_at"].str.replace(" ", "T") + "Z"
        columns = {name: table[name].array for table in (own, people, items) for name in table}
        columns |= self.constants
        columns |= self.kind.derive(columns)
        return DataFrame({name: columns[name] for name in self.columns}, copy=False)

    def unasked(self, items: list[int]) -> "DataFrame":
        """A row with no answer for each item."""
        from pandas import Series

        rows = self.items[self.items.index.isin(items)].sort_index()
        texts = ["participant", "answered_at", "flags", "exclusion", *self.kind.answer_columns]
        empty = dict.fromkeys(texts, "")
        rows = rows.assign(standing="unasked", counted=False, late=False, **empty, **self.constants)
        no_number = Series(index=rows.index, dtype="Int64")
        rows = rows.assign(**{name: no_number for name in self.columns if name not in rows})
        return rows[self.columns]


def _item_keys(study: Study, column: str) -> list[str]:
    """The names that any item has in its `content`, or in its `extra`."""
    each = "jsonb_each" if connection.vendor == "postgresql" else "json_each"
    keys = f"SELECT DISTINCT e.key FROM survey_item, {each}({column}) e WHERE study_id = %s"
    return [key for (key,) in sql.rows(keys, [study.pk])]


def people_frame(study: Study, people: QuerySet[Participant]) -> "DataFrame":
    from pandas import DataFrame

    in_force = Exclusion.objects.filter(participant__study=study, undone_at=None)
    reasons = dict(in_force.values_list("participant", "reason"))
    people = people.order_by("pk")
    rows = [
        (pk, pseudonym, " ".join(sorted(flags)), reasons.get(pk, ""))
        for pk, pseudonym, flags in people.values_list("pk", "pseudonym", "flags")
    ]
    return DataFrame(rows, columns=["pk", "participant", "flags", "exclusion"]).set_index("pk")
