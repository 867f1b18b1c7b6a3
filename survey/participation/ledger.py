"""One study's answers to trials: worked out in memory, then written in a few statements.

Everything here runs under the study's lock.
"""

from dataclasses import dataclass
from operator import attrgetter, itemgetter
from typing import Any

from django.utils import timezone

from survey.kinds.base import Reply
from survey.models import Participant, Role, Standing, Trial
from survey.participation import counting, exclusion, progress, sql
from survey.participation.counting import Count
from survey.participation.progress import Progress
from survey.participation.terms import Terms

_LATEST = ("pending", "shown", "standing", "revision", "hit", "device", "arrival", "revised")
_COMMON_COLUMNS = ("trial_id", "revision", "away_ms", "answered_at", "late")


@dataclass(slots=True)
class TrialState:
    """After `person`, its fields are in the order in which `load_trials` selects them."""

    count: Count
    person: Progress
    id: int
    share: int
    pending: bool
    shown: bool
    standing: str
    revision: int | None
    hit: bool
    device: int | None
    arrival: int | None
    revised: int | None
    earliest: float | None


def load_trials(
    people: dict[int, Progress], condition: str, values: list[int]
) -> dict[int, TrialState]:
    """Those that meet the condition and belong to one of these people."""
    found = sql.rows(
        f"""SELECT t.id, share, pending, shown, standing, revision, hit, device, arrival, revised,
                   earliest, participant_id, i.id, role, audit, counted, hits, load
            FROM survey_trial t JOIN survey_item i ON i.id = item_id WHERE {condition}""",
        values,
    )
    trials: dict[int, TrialState] = {}
    counts: dict[int, Count] = {}  # Two people's trials of one item must share its figures.
    for *own, participant, item, role, audit, counted, hits, load in found:
        if participant in people:
            count = counts.setdefault(item, Count(item, role, audit, counted, hits, load))
            trials[own[0]] = TrialState(count, people[participant], *own)
    return trials


class Ledger:
    def __init__(self, terms: Terms, *, late: bool) -> None:
        self.terms = terms
        self.now = timezone.now()
        self.stamp = sql.moment(self.now)
        self.arrivals = terms.arrivals
        self.late = late
        self.columns = ("time_ms", *terms.kind.answer_columns)
        self.values_of = itemgetter(*self.columns)
        self.rows: list[tuple[Any, ...]] = []
        self.changed: dict[int, TrialState] = {}
        self.revised_items: set[int] = set()

    def add(
        self,
        trial: TrialState,
        reply: Reply,
        device: int | None = None,
        revision: int = 0,
        away_ms: int = 0,
    ) -> None:
        common = (trial.id, revision, away_ms, self.stamp, self.late)
        self.rows += [common + self.values_of(row) for row in reply.rows]
        if trial.pending and not (reply.undone or reply.draft):
            trial.person.claim_time(reply, away_ms)
        if trial.revision is None or revision >= trial.revision:
            self._make_latest(device, trial, revision, reply)

    def show(self, trial: TrialState) -> bool:
        """Note that its clock has started, and say whether that is news."""
        if trial.shown:
            return False
        trial.shown = True
        self.changed[trial.id] = trial
        return True

    def has(self, trial: TrialState, revision: int) -> bool:
        if trial.revision is None or revision >= trial.revision:
            return revision == trial.revision
        # Overtaken by a later revision. It is still a fact to keep, once.
        stored = self.terms.kind.answer_model._default_manager
        in_batch = any(row[:2] == (trial.id, revision) for row in self.rows)
        return in_batch or stored.filter(trial_id=trial.id, revision=revision).exists()

    def make_way(self, trial: TrialState, reply: Reply) -> bool:
        """One device may give a shown trial up while another, offline, holds its real answer."""
        if reply.void or not self.terms.kind.seen_once:
            return False
        self._insert_rows()  # The void answer may be in this batch.
        return self.terms.kind.drop_void_answer(trial.id)

    def write_answers(self) -> None:
        trials = self.changed.values()
        self._insert_rows()
        sql.update(Trial, _LATEST, [*map(attrgetter(*_LATEST, "id"), trials)])
        counting.save(self.terms, {t.count.item: t.count for t in trials}.values())
        self._write_arrivals()  # first, because a recount numbers on from them
        counting.recount(self.terms, self.revised_items)

    def write_progress(self) -> None:
        people = {t.person.participant: t.person for t in self.changed.values()}.values()
        progress.save(self.terms, people, self.now)
        # Shares that are completed together take their places in the order of completion.
        for person in sorted(people, key=attrgetter("last_arrival")):
            if person.completing:
                self._admit_share(person)
            if person.pace == Participant.Pace.POSSIBLE and person.outran_clock(self.now):
                exclusion.hold(self.terms, person.participant)

    @property
    def refit_is_due(self) -> bool:
        grew = self.arrivals > self.terms.arrivals
        return grew and counting.refit_is_due(self.terms, self.arrivals)

    def _make_latest(
        self, device: int | None, trial: TrialState, revision: int, reply: Reply
    ) -> None:
        pending = reply.undone or reply.draft
        first_answer = trial.revision is None and not reply.undone
        if pending != trial.pending:
            trial.person.answered += -1 if pending else 1
            trial.person.last_arrival = self.arrivals + 1
        trial.revision, trial.device, trial.hit = revision, device, reply.hit
        trial.pending, trial.shown = pending, True
        trial.standing = self._standing_before_counting(trial, reply).value
        self.changed[trial.id] = trial
        if first_answer:
            trial.person.advanced = True
        if trial.person.preview:
            return
        self.arrivals += 1
        trial.arrival = trial.arrival or self.arrivals
        if not first_answer:
            trial.revised = self.arrivals
        if not reply.draft:
            self._count(trial, first_answer=first_answer)

    def _standing_before_counting(self, trial: TrialState, reply: Reply) -> Standing:
        if trial.person.preview:
            return Standing.PREVIEW
        if trial.count.role == Role.PRACTICE:
            return Standing.OPEN
        waits = self.terms.kind.counts_whole_shares
        if waits and trial.standing in (Standing.OPEN, Standing.UNFINISHED):
            return Standing.UNFINISHED
        return Standing.VOID if reply.void and trial.count.role != Role.CHECK else Standing.OPEN

    def _count(self, trial: TrialState, *, first_answer: bool) -> None:
        person = trial.person
        if trial.standing == Standing.UNFINISHED:
            person.completing = True  # Its pace is checked once it is whole.
        else:
            person.check_pace(trial.earliest, self.now)
        if not first_answer:
            self.revised_items.add(trial.count.item)
            return
        if person.leased:
            trial.count.load -= 1
        if trial.standing == Standing.OPEN:
            trial.standing = trial.count.admit(
                self.terms, excluded=person.excluded, pace=person.pace, hit=trial.hit
            )

    def _insert_rows(self) -> None:
        table = self.terms.kind.answer_model._meta.db_table
        sql.insert(table, _COMMON_COLUMNS + self.columns, self.rows)
        self.rows = []

    def _write_arrivals(self) -> None:
        if self.arrivals > self.terms.arrivals:
            fitted_at = self.arrivals if self.refit_is_due else self.terms.fitted_at
            sql.run(
                "UPDATE survey_tally SET arrivals = %s, fitted_at = %s WHERE study_id = %s",
                [self.arrivals, fitted_at, self.terms.study],
            )

    def _admit_share(self, person: Progress) -> None:
        trials = counting.complete_share(person.participant)
        counting.admit_share(self.terms, trials)
        for trial in trials:
            person.check_pace(trial.earliest, self.now)
