"""Which answers count: an item's first N to arrive from people neither excluded nor held.

Everything here runs under the study's lock.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.db import transaction

from survey.models import Item, Participant, Role, Standing, Tally, Trial
from survey.participation import sql
from survey.participation.terms import Terms, lock

_IDS_AT_ONCE = 500
# A transaction changes so many, which keeps participants waiting for a tenth of a second or two.
ANSWERS_AT_ONCE, PEOPLE_AT_ONCE = 10_000, 200
_FIRST_FIT = 200
_NO_ANSWER = {Standing.UNFINISHED.value, Standing.VOID.value}  # whoever else comes or goes


@dataclass(slots=True)
class Count:
    """One item's running figures."""

    item: int
    role: str
    audit: bool
    counted: int = 0
    hits: int = 0
    load: int = 0

    def admit(self, terms: Terms, *, excluded: bool, pace: str, hit: bool) -> str:
        """Take the next answer to arrive, and return its standing."""
        if self.role in (Role.CHECK, Role.PRACTICE):
            return self.role
        if barred := barring(excluded=excluded, pace=pace):
            return barred
        if self.role == Role.REAL and terms.panel and self.counted >= terms.panel:
            return Standing.SURPLUS.value
        self.add(1, hit=hit)
        return Standing.COUNTED.value

    def add(self, answers: int, *, hit: bool) -> None:
        self.counted += answers
        self.load += answers
        if hit:
            self.hits += answers

    def wanted(self, terms: Terms) -> bool:
        if self.role != Role.REAL or (terms.panel and self.counted >= terms.panel):
            return False
        if terms.rule is None or self.audit:
            return True
        return terms.rule.verdict(self.hits, self.counted) is None


def barring(*, excluded: bool, pace: str) -> str | None:
    """The standing of somebody's answers, if they cannot count."""
    if excluded:
        return Standing.EXCLUDED.value
    return Standing.HELD.value if pace == Participant.Pace.HELD else None


def in_parts(ids: Iterable[int]) -> Iterator[list[int]]:
    """Few enough at a time for one statement."""
    ordered = sorted(ids)
    for start in range(0, len(ordered), _IDS_AT_ONCE):
        yield ordered[start : start + _IDS_AT_ONCE]


def in_batches(people: Iterable[Participant]) -> Iterator[list[Participant]]:
    """Few enough at a time for one transaction."""
    batch, answers = [], 0
    for person in people:
        batch.append(person)
        answers += person.answered
        if answers >= ANSWERS_AT_ONCE or len(batch) == PEOPLE_AT_ONCE:
            yield batch
            batch, answers = [], 0
    if batch:
        yield batch


def read_counts(items: Iterable[int]) -> dict[int, Count]:
    query = "SELECT id, role, audit, counted, hits, load FROM survey_item WHERE id IN ({})"
    return {
        row[0]: Count(*row)
        for some in in_parts(items)
        for row in sql.rows(query.format(sql.marks(some)), some)
    }


def save(terms: Terms, counts: Iterable[Count]) -> None:
    sql.update(
        Item,
        ["counted", "hits", "load", "wanted"],
        [(each.counted, each.hits, each.load, each.wanted(terms), each.item) for each in counts],
    )


def recount(terms: Terms, items: Iterable[int]) -> None:
    """Work these items' figures out again from their trials."""
    for some in in_parts(items):
        _recount(terms, some)


def _recount(terms: Terms, ids: list[int]) -> None:
    marks = sql.marks(ids)
    items = sql.rows(f"SELECT id, role, audit FROM survey_item WHERE id IN ({marks})", ids)
    counts = {row[0]: Count(*row) for row in items}
    trials = sql.rows(
        f"""SELECT t.id, item_id, pending, standing, hit, excluded, pace, lease_until IS NOT NULL
            FROM survey_trial t JOIN survey_participant p ON p.id = participant_id
            WHERE item_id IN ({marks}) AND NOT preview ORDER BY arrival""",
        ids,
    )
    admitted, changed = [], []
    for trial, item, pending, before, hit, excluded, pace, leased in trials:
        if pending:
            if leased:
                counts[item].load += 1
        elif before not in _NO_ANSWER:
            standing = counts[item].admit(terms, excluded=excluded, pace=pace, hit=hit)
            if before == Standing.OPEN:  # It has only just arrived, and has its number.
                admitted.append((standing, trial))
            elif standing != before:
                changed.append((standing, trial))
    sql.update(Trial, ["standing"], admitted)
    revise(terms, changed)
    save(terms, counts.values())


def revise(terms: Terms, changed: list[tuple[str, int]]) -> None:
    """Give trials a new standing, and a new number, so that whoever polls hears of the change."""
    numbered = zip(_next_arrivals(terms, len(changed)), changed, strict=True)
    sql.update(Trial, ["revised", "standing"], [(number, *row) for number, row in numbered])


def _next_arrivals(terms: Terms, count: int) -> range:
    if not count:
        return range(0)
    tally = Tally.objects.filter(study_id=terms.study)
    last = tally.values_list("arrivals", flat=True).get()
    tally.update(arrivals=last + count)
    return range(last + 1, last + count + 1)


def complete_share(participant: int) -> list[Trial]:
    """Their unfinished trials once none is pending, in the order answered. Until then, none."""
    trials = Trial.objects.filter(participant=participant).exclude(item__role=Role.PRACTICE)
    if trials.filter(pending=True).exists():
        return []
    return list(trials.filter(standing=Standing.UNFINISHED).order_by("arrival"))


def admit_share(terms: Terms, trials: list[Trial]) -> None:
    """It arrives anew, so that it cannot displace a share that was complete before it."""
    rows = [
        (Standing.OPEN.value, arrival, None, trial.pk)
        for arrival, trial in zip(_next_arrivals(terms, len(trials)), trials, strict=True)
    ]
    sql.update(Trial, ["standing", "arrival", "revised"], rows)
    recount(terms, [trial.item_id for trial in trials])


def refit_is_due(terms: Terms, arrivals: int) -> bool:
    """Each time that the answers have grown by a quarter, so that fitting costs next to nothing."""
    return terms.rule is not None and arrivals >= max(_FIRST_FIT, terms.fitted_at * 1.25)


def refit_rule(terms: Terms) -> None:
    """Fit the stopping rule to the answers so far, then test every item again. Takes the lock."""
    items = Item.objects.filter(study_id=terms.study, role=Role.REAL)
    figures = list(items.values_list("hits", "counted"))
    fitted = terms.kind.fit_rule([hits for hits, _ in figures], [count for _, count in figures])
    with transaction.atomic():
        if Tally.objects.filter(study_id=terms.study).update(fitted=fitted):
            _review_wanted(lock(terms.study))


def panel_grew(terms: Terms) -> None:
    """Only surplus answers can change their standing, so a large study is not read again."""
    surplus = Trial.objects.filter(study_id=terms.study, standing=Standing.SURPLUS)
    recount(terms, set(surplus.values_list("item", flat=True)))
    _review_wanted(terms)


def _review_wanted(terms: Terms) -> None:
    items = Item.objects.filter(study_id=terms.study, role=Role.REAL)
    rows = items.values_list("wanted", "id", "role", "audit", "counted", "hits", "load")
    counts = ((row[0], Count(*row[1:])) for row in rows)
    save(terms, [count for before, count in counts if count.wanted(terms) != before])
