"""A study's responses and participants as tables."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import connection, models
from django.db.models import Count, QuerySet

from survey.columns import Columns, Types, read_spans
from survey.kinds import get_kind
from survey.kinds.base import Kind
from survey.models import Exclusion, Participant, Role, Share, Standing, Study, Tally, Verdict
from survey.monitoring import flagging, review
from survey.monitoring.questions import answer_columns
from survey.participation import counting, sql

if TYPE_CHECKING:
    from pandas import DataFrame

_ITEMS = 'SELECT id, content, role, audit, "group", extra FROM survey_item WHERE'
_CHUNK = 50_000
_ENDLESS = 2**62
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
_NOT_IN_BRIEF = {*_CIRCUMSTANCES, "flags", "exclusion"} - {"time_ms"}
STANDINGS = [*Standing.values, "undone", "unasked"]


class Span(NamedTuple):
    """The answers that arrived, or last changed, after one number and up to another."""

    after: int
    last: int


class Page(NamedTuple):
    rows: "DataFrame"
    following: int | None  # the `after` of the next page, if there is one


def responses_frame(study: Study, *, brief: bool = False) -> "DataFrame":
    """Every judgment, for arithmetic. Its flags are those last worked out.

    A `brief` one has neither those nor any circumstance but the time taken.
    """
    from pandas import concat

    frames = _frames(study, _spans(study, 0), sequenced=False, unasked=False, brief=brief)
    return concat(frames, ignore_index=True)


def response_frames(study: Study, *, after: int = 0, refresh: bool = True) -> Iterator["DataFrame"]:
    """The export in chunks, or what has arrived, changed or been undone since `after`.

    Without `refresh` nothing is written, and the flags are those last worked out.
    """
    study.require_whole()
    if refresh:
        flagging.catch_up(study)
    return _frames(study, _spans(study, after), sequenced=after > 0, unasked=not after)


def response_page(study: Study, *, after: int, limit: int) -> Page:
    """The next `limit` trials to arrive or change. Only the first page has the unasked items."""
    from pandas import concat

    flagging.keep_fresh(study)
    arrived = study.trials.filter(arrival__gt=after, revised=None).order_by("arrival")
    changed = study.trials.filter(revised__gt=after).order_by("revised")
    numbers: list[Any] = [*arrived.values_list("arrival", flat=True)[: limit + 1]]
    numbers += changed.values_list("revised", flat=True)[: limit + 1]
    last = max(sorted(numbers)[:limit], default=after)
    rows = concat(_frames(study, [Span(after, last)], sequenced=True, unasked=not after))
    return Page(rows, following=last if len(numbers) > limit else None)


def _spans(study: Study, after: int) -> list[Span]:
    """The last is open, for whatever arrives before the reading begins."""
    so_far = Tally.objects.filter(study=study).values_list("arrivals", flat=True).first() or 0
    ends = range(after + _CHUNK, so_far, _CHUNK)
    return [*map(Span, [after, *ends], [*ends, _ENDLESS])]


def _frames(
    study: Study, spans: list[Span], *, sequenced: bool, unasked: bool, brief: bool = False
) -> Iterator["DataFrame"]:
    study = Study.objects.select_related("tally").get(pk=study.pk)
    # Read first, so that an item whose first answer arrives just now is not missed by both.
    waiting = _unasked_items(study) if unasked else []
    left_out = (_NOT_IN_BRIEF if brief else set()) | (set() if sequenced else {"sequence"})
    types = {name: type for name, (_, type) in _SELECTED.items() if name not in left_out}
    types |= _answer_types(get_kind(study.kind))
    chunks = read_spans(_query(study, sequenced=sequenced), spans, types)
    first = next(chunks)
    table = _Table(study, left_out)
    if len(spans) == 1:
        table.read_only(first["participant"].tolist(), [*first["item"].tolist(), *waiting])
    else:
        table.read_all()
    study.require_whole()
    yield table.frame(first)
    yield from (table.frame(chunk) for chunk in chunks if len(chunk["item"]))
    if waiting:
        yield table.unasked(waiting)


def _unasked_items(study: Study) -> list[int]:
    if not get_kind(study.kind).exports_unasked:
        return []
    items = study.items.filter(role__in=[Role.REAL, Role.ANCHOR], counted=0)
    return list(items.order_by("pk").values_list("pk", flat=True))


def _query(study: Study, *, sequenced: bool) -> str:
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


def _answer_types(kind: Kind) -> Types:
    def type_of(field: Any) -> str:
        if isinstance(field, models.BooleanField) and not field.null:
            return "?"
        if isinstance(field, models.IntegerField) and not field.null:
            return "i8"
        return "f8" if isinstance(field, models.IntegerField | models.FloatField) else "O"

    return {name: type_of(kind.answer_model._meta.get_field(name)) for name in kind.answer_columns}


class _Table:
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
        self.people = _people(self.study, review.people(self.study))
        self.items = self._items(sql.rows(f"{_ITEMS} study_id = %s", [self.study.pk]))

    def read_only(self, people: list[int], items: list[int]) -> None:
        """For a page, which should cost the same however large the study is."""
        self.people = _people(self.study, review.people(self.study).filter(pk__in=set(people)))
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
    query = f"SELECT DISTINCT e.key FROM survey_item, {each}({column}) e WHERE study_id = %s"
    return [key for (key,) in sql.rows(query, [study.pk])]


def _people(study: Study, people: QuerySet[Participant]) -> "DataFrame":
    from pandas import DataFrame

    in_force = Exclusion.objects.filter(participant__study=study, undone_at=None)
    reasons = dict(in_force.values_list("participant", "reason"))
    people = people.order_by("pk")
    rows = [
        (pk, pseudonym, " ".join(sorted(flags)), reasons.get(pk, ""))
        for pk, pseudonym, flags in people.values_list("pk", "pseudonym", "flags")
    ]
    return DataFrame(rows, columns=["pk", "participant", "flags", "exclusion"]).set_index("pk")


def participants_frame(
    study: Study, *, recruiter_ids: bool = False, user: Any = None, refresh: bool = True
) -> "DataFrame":
    """A row a person. Recruiters' ids identify people, so they are left out unless asked for."""
    from pandas import DataFrame

    if refresh:
        flagging.catch_up(study)
    fields = ["status", "excluded", "answered", "consent_version", "consented_at", "last_seen"]
    fields += ["time_factor"]
    if recruiter_ids:
        review.record_disclosure(study, user)
        fields += ["recruiter_id", "recruiter_study", "recruiter_session"]
    people = study.participants.filter(preview=False).annotate(devices=Count("tokens"))
    fields += ["pk", "devices", "answers", "screened_by", "practice"]
    frame = DataFrame(list(people.order_by("pk").values_list(*fields)), columns=fields)
    frame = _people(study, review.people(study)).join(frame.set_index("pk"), how="inner")
    for column in ("consented_at", "last_seen"):
        frame[column] = [f"{moment:%Y-%m-%dT%H:%M:%SZ}" for moment in frame[column]]
    frame["shares_finished"], frame["comment"] = _shares(study, list(frame.index))
    answers, screened_by, practice = map(frame.pop, ["answers", "screened_by", "practice"])
    for name, given in answer_columns(study, list(answers), frame.columns).items():
        frame[name] = given
    if screened_by.any():
        frame["screened_by"] = screened_by
    if any(practice):
        frame["practice_right"] = [list(own.values()).count(Verdict.RIGHT) for own in practice]
    study.require_whole()
    return frame.assign(simulated=study.rehearsal).reset_index(drop=True)


def _shares(study: Study, people: list[int]) -> tuple[list[int], list[str]]:
    finished: Counter[int] = Counter()
    comments: dict[int, list[str]] = defaultdict(list)
    shares = Share.objects.filter(participant__study=study).order_by("number")
    for person, end, comment in shares.values_list("participant", "finished_at", "comment"):
        if end:
            finished[person] += 1
        if comment:
            comments[person].append(comment)
    return [finished[pk] for pk in people], ["\n".join(comments[pk]) for pk in people]
