"""A study's responses and participants as tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import Count

from survey.columns import read_spans
from survey.kinds import get_kind
from survey.models import Role, Share, Standing, Study, Tally, Verdict
from survey.monitoring import flagging, response_rows, review
from survey.monitoring.questions import answer_columns

if TYPE_CHECKING:
    from pandas import DataFrame

_CHUNK = 50_000
_ENDLESS = 2**62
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
    left_out = set() if sequenced else {"sequence"}
    if brief:
        left_out |= response_rows.NOT_IN_BRIEF
    query = response_rows.query(study, sequenced=sequenced)
    chunks = read_spans(query, spans, response_rows.types(study, left_out))
    first = next(chunks)
    table = response_rows.Table(study, left_out)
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
    people = review.people(study).annotate(devices=Count("tokens"))
    fields += ["pk", "devices", "answers", "screened_by", "practice"]
    frame = DataFrame(list(people.order_by("pk").values_list(*fields)), columns=fields)
    named = response_rows.people_frame(study, review.people(study))
    frame = named.join(frame.set_index("pk"), how="inner")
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
