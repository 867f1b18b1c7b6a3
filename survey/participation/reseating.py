"""Moving people's answers out of their panels, or back in, at a cost that grows with those answers.

The result is that of `counting.recount`, which reads every answer to every item concerned.
"""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from survey.columns import read_columns
from survey.models import Item, Participant, Role, Standing, Study, Tally
from survey.participation import counting, sql
from survey.participation.counting import Count
from survey.participation.terms import Terms

_COUNTED, _SURPLUS = Standing.COUNTED.value, Standing.SURPLUS.value
_QUEUED = (_COUNTED, _SURPLUS)
_MOVABLE = "standing IN ('counted', 'surplus', 'excluded', 'held')"
_MANY_ITEMS = 0.1  # From this share of the items on, it is quicker to read the whole study.


class _Answer(NamedTuple):
    id: int
    item: int
    arrival: int
    standing: str
    hit: bool
    participant: int


class Queues:
    """The arrivals of each full item's counted and surplus answers, in order.

    They are read once, without the lock, and serve for many transactions: each of those reads
    again only the items that somebody else has changed in between.
    """

    def __init__(self, study: int) -> None:
        self.study = study
        self.of: dict[int, array[int]] = {}
        self.note_tally()

    def note_tally(self) -> None:
        tally = Tally.objects.filter(study_id=self.study).values_list("arrivals", "withdrawn")
        self.arrivals, self.withdrawn = tally.get()

    def read_ahead(self, people: Collection[int], *, returning: bool) -> None:
        """Those that moving these people is likely to need."""
        panel = Study.objects.values_list("panel", flat=True).get(pk=self.study)
        if not panel:
            return
        asked: Counter[int] = Counter()
        for some in counting.in_parts(people):
            query = f"SELECT item_id FROM survey_trial WHERE participant_id IN ({sql.marks(some)})"
            asked.update(item for (item,) in sql.rows(query, some))
        items = [
            count.item
            for count in counting.read_counts(asked).values()
            if _may_overflow(count, panel, asked[count.item] if returning else 0)
        ]
        if len(items) > _MANY_ITEMS * Item.objects.filter(study_id=self.study).count():
            self._read(items, "study_id = %s AND arrival > 0", [self.study])
        else:
            self.read(items)

    def read(self, items: Iterable[int]) -> None:
        for some in counting.in_parts(item for item in items if item not in self.of):
            self._read(some, f"item_id IN ({sql.marks(some)})", some)

    def _read(self, items: list[int], condition: str, values: list[int]) -> None:
        import numpy as np

        query = f"""SELECT item_id, arrival FROM survey_trial
                    WHERE {condition} AND standing IN ('counted', 'surplus')"""
        found = read_columns(query, values, {"item_id": "i8", "arrival": "i8"})
        order = np.argsort(found["item_id"])
        of_item, arrivals = found["item_id"][order], found["arrival"][order]
        starts, ends = of_item.searchsorted(items), of_item.searchsorted(items, "right")
        for item, start, end in zip(items, starts, ends, strict=True):
            self.of[item] = array("q", np.sort(arrivals[start:end]).tobytes())

    def forget_changed(self, terms: Terms) -> None:
        """Every change to an answer takes a new number. An erasure is counted instead.

        Whoever else deletes answers, and leaves their item, calls `note_deletion`.
        """
        arrivals, withdrawn = self.arrivals, self.withdrawn
        self.note_tally()
        if self.withdrawn != withdrawn or not terms.panel:
            self.of.clear()
        elif self.of:
            for column in ("arrival", "revised"):
                query = f"SELECT item_id FROM survey_trial WHERE study_id = %s AND {column} > %s"
                for (item,) in sql.rows(query, [self.study, arrivals]):
                    self.of.pop(item, None)


def note_deletion(terms: Terms, items: Iterable[int]) -> None:
    """Number what is left of these items' answers anew, so that their queues are read again."""
    for some in counting.in_parts(items):
        left = _answers(f"item_id IN ({sql.marks(some)})", some)
        counting.revise(terms, [(answer.standing, answer.id) for answer in left])


def _may_overflow(count: Count, panel: int | None, returning: int) -> bool:
    """Otherwise every answer in its queue counts, whatever their order."""
    if not panel or count.role != Role.REAL:
        return False
    return count.counted + returning > panel if returning else count.counted >= panel


def reseat(terms: Terms, people: Collection[int], queues: Queues) -> None:
    """Bring their answers in line with whether they are now excluded or held. Needs the lock."""
    barred = _barred(people)
    answers = _answers(f"participant_id IN ({sql.marks(people)})", list(people))
    counts = counting.read_counts({answer.item for answer in answers})
    returning = Counter(
        a.item for a in answers if a.standing not in _QUEUED and a.participant not in barred
    )
    queues.forget_changed(terms)
    queues.read(i for i, count in counts.items() if _may_overflow(count, terms.panel, returning[i]))
    seating = _Seating(terms.panel or 0, queues)
    for answer in answers:
        seating.move(answer, barred.get(answer.participant))
    answers += _by_arrival(terms, seating.standings.keys() - {a.arrival for a in answers})
    changed = []
    for answer in answers:
        standing = seating.standings.get(answer.arrival, answer.standing)
        if standing == answer.standing:
            continue
        changed.append((standing, answer.id))
        if standing == _COUNTED:
            counts[answer.item].add(1, hit=answer.hit)
        elif answer.standing == _COUNTED:
            counts[answer.item].add(-1, hit=answer.hit)
    counting.revise(terms, changed)
    counting.save(terms, counts.values())
    queues.note_tally()


class _Seating:
    """The new `standings`, by arrival, of the answers that move and of those they displace."""

    def __init__(self, panel: int, queues: Queues) -> None:
        self.panel, self.queues = panel, queues.of
        self.standings: dict[int, str] = {}

    def move(self, answer: _Answer, barred: str | None) -> None:
        queue = self.queues.get(answer.item)
        if barred:
            self.standings[answer.arrival] = barred
            if queue is not None and answer.standing in _QUEUED:
                self._leave(queue, answer.arrival)
        elif answer.standing not in _QUEUED:
            self.standings[answer.arrival] = _COUNTED
            if queue is not None:
                self._enter(queue, answer.arrival)

    def _leave(self, queue: "array[int]", arrival: int) -> None:
        place = bisect_left(queue, arrival)
        del queue[place]
        if place < self.panel <= len(queue):
            self.standings[queue[self.panel - 1]] = _COUNTED

    def _enter(self, queue: "array[int]", arrival: int) -> None:
        place = bisect_left(queue, arrival)
        queue.insert(place, arrival)
        if len(queue) > self.panel:
            self.standings[queue[max(place, self.panel)]] = _SURPLUS


def _barred(people: Collection[int]) -> dict[int, str]:
    """The standing of the answers of those whose answers cannot count."""
    rows = Participant.objects.filter(pk__in=people).values_list("pk", "excluded", "pace")
    standings = {pk: counting.barring(excluded=excluded, pace=pace) for pk, excluded, pace in rows}
    return {pk: standing for pk, standing in standings.items() if standing}


def _by_arrival(terms: Terms, arrivals: Iterable[int]) -> list[_Answer]:
    return [
        answer
        for some in counting.in_parts(arrivals)
        for answer in _answers(
            f"study_id = %s AND arrival IN ({sql.marks(some)})", [terms.study, *some]
        )
    ]


def _answers(condition: str, values: list[int]) -> list[_Answer]:
    query = f"""SELECT id, item_id, arrival, standing, hit, participant_id FROM survey_trial
                WHERE {condition} AND {_MOVABLE}"""
    return [*map(_Answer._make, sql.rows(query, values))]
