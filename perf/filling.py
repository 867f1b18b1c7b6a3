"""A finished study of any kind, of a paper's size or a multiple, written straight to the tables.

    study = filling.new_study(owner, "recall", times=10)
    filling.fill(study)

The words are the starter model's, so that it can be scored on what is frozen from them.
"""

from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from survey.design import studies
from survey.kinds import get_kind
from survey.kinds.bestworst.composing import MOST_ITEMS
from survey.models import Participant, Role, Share, Tally, Trial
from survey.participation import counting, sql
from survey.participation.terms import lock
from survey.simulation.persona import Persona, manners
from wordjury.data import STARTER
from wordjury.spaces.storage import load_model


class Size(NamedTuple):
    items: int
    panel: int


SIZES = {
    "recall": Size(200, 100),  # Kasahara
    "voting": Size(8000, 76),  # Kasahara
    "cardsort": Size(65, 51),  # Rubenstein and Goodenough
    "rating": Size(999, 50),  # SimLex-999
    "bestworst": Size(3207, 10),  # Kiritchenko and Mohammad
    "sentences": Size(48, 50),  # Rubenstein and Goodenough
}
CARELESS = 0.05
_CANDIDATES = 40  # of a stimulus
_ROWS_AT_ONCE = 500


def item_list(kind, times=1):
    declared = get_kind(kind)
    count = max(round(SIZES[declared.family].items * times), 8)
    count = min(count, MOST_ITEMS) if declared.composes else count
    vocabulary = [word for word in load_model(STARTER).words[200:] if word.isalpha()]
    words = np.array(list(dict.fromkeys(word.lower() for word in vocabulary)), dtype=object)
    places = np.arange(count)
    if len(declared.shape.words) == 1:
        columns = [words[places]]
    else:
        firsts, seconds = words[: len(words) // 4], words[len(words) // 4 :]
        columns = [firsts[places // _CANDIDATES], seconds[places % len(seconds)]]
    items = pd.DataFrame(dict(zip(declared.shape.words, columns, strict=True)))
    if declared.needs_context:
        items["context"] = [f"They spoke of **{word}** all day." for word in columns[0]]
    return items


def new_study(owner, kind="voting", times=1, slug=None, *, panel_times=1):
    """Its panel has room for two more people, so that some can still join when it is filled."""
    panel = max(round(SIZES[get_kind(kind).family].panel * panel_times), 2) + 2
    settings = {"slug": slug or kind, "owner": owner, "panel": panel, "rehearsal": True, "seed": 0}
    study = studies.create_study(kind, item_list(kind, times), **settings)
    studies.set_state(study, "open")
    return study


def fill(study):
    """Needs a study that nobody has joined. Returns the number of trials."""
    kind, random = get_kind(study.kind), np.random.default_rng(0)
    shares = list(_shares(study, random))
    items = np.concatenate(shares)
    first = (Trial.objects.aggregate(last=Max("pk"))["last"] or 0) + 1
    answers = _votes if kind.family == "voting" else _simulated
    hits, columns = answers(study, shares, first, random)
    with connection.constraint_checks_disabled(), transaction.atomic():
        with _indexed_afterwards("survey_trial"):
            _insert_trials(study, shares, first, hits)
        same = {"revision": 0, "away_ms": 0, "late": False}
        same["answered_at"] = str(sql.moment(timezone.now()))
        _insert(kind.answer_model._meta.db_table, columns, same)
        _set_figures(study, items, hits)
    if connection.vendor == "postgresql":
        sql.run("ANALYZE")  # as the server would have, during a study that took days
    return len(items)


def _shares(study, random):
    """The ids of each person's items, in the order shown."""
    real = pd.DataFrame(study.items.filter(role=Role.REAL).values("pk", "group"))
    anchors = list(study.items.filter(role=Role.ANCHOR).values_list("pk", flat=True))
    for _ in range(study.panel - 2):
        if get_kind(study.kind).deals_groups:
            parts = [[*group, *anchors] for _, group in real.groupby("group")["pk"]]
        else:
            people = -(-len(real) // study.share_size)
            parts = np.array_split(random.permutation(real["pk"]), people)
        yield from map(random.permutation, parts)


def _votes(study, shares, first, random):
    """As the simulated voters vote, in a hundredth of their time."""
    items = np.concatenate(shares)
    acceptance = random.beta(0.6, 2, items.max() + 1)[items]
    careless = np.repeat(random.random(len(shares)) < CARELESS, [*map(len, shares)])
    yes = random.random(len(items)) < np.where(careless, 0.5, acceptance)
    return yes, {
        "trial_id": first + np.arange(len(items)),
        "vote": np.array(["no", "yes"], dtype=object)[yes.astype(int)],
        "time_ms": random.lognormal(7.5, 0.4, len(items)).astype(int),
    }


def _simulated(study, shares, first, random):
    kind = get_kind(study.kind)
    shown = {pk: kind.shown(content, 0) for pk, content in study.items.values_list("pk", "content")}
    hits, rows = [], []
    for number, manner in enumerate(manners(len(shares), CARELESS, 0)):
        persona = Persona(kind, study.options, manner, str(number), {}, study.seed)
        for entry in kind.simulate([shown[item] for item in shares[number].tolist()], persona):
            reply = kind.read(entry)
            rows += [row | {"trial_id": first + len(hits)} for row in reply.rows]
            hits.append(reply.hit)
    columns = {name: np.array([row[name] for row in rows], dtype=object) for name in rows[0]}
    return np.array(hits), columns


def _insert_trials(study, shares, first, hits):
    sizes, places = [*map(len, shares)], np.arange(len(hits))
    columns = {
        "id": first + places,
        "participant_id": np.repeat(_people(study, sizes), sizes),
        "item_id": np.concatenate(shares),
        "position": np.concatenate([np.arange(1, size + 1) for size in sizes]),
        "arrival": places + 1,
        "hit": hits,
    }
    same = {"study_id": study.pk, "share": 1, "arrangement": 0, "revision": 0}
    _insert(
        "survey_trial", columns, same | {"pending": False, "shown": True, "standing": "counted"}
    )
    for statement in connection.ops.sequence_reset_sql(no_style(), [Trial]):
        sql.run(statement)


def _people(study, sizes):
    finished = {"study": study, "consent_version": 1, "status": "finished"}
    people = [
        Participant(**finished, withdrawal=f"{study.pk} {number}", answered=size, dealt=size)
        for number, size in enumerate(sizes)
    ]
    Participant.objects.bulk_create(people)
    whole = {"number": 1, "remaining": 0, "finished_at": timezone.now()}
    Share.objects.bulk_create(Share(participant=one, dealt=one.dealt, **whole) for one in people)
    return [person.pk for person in people]


def _insert(table, columns, same):
    """`columns` holds arrays, and `same` what every row has."""
    row = ", ".join(["%s"] * len(columns) + [repr(value) for value in same.values()])
    names = ", ".join(f'"{name}"' for name in [*columns, *same])
    size = len(next(iter(columns.values())))
    whole = size - size % _ROWS_AT_ONCE

    def values(start):
        part = [column[start : start + _ROWS_AT_ONCE].tolist() for column in columns.values()]
        return [*chain.from_iterable(zip(*part, strict=True))]

    def statement(rows):
        return f"INSERT INTO {table} ({names}) VALUES {', '.join([f'({row})'] * rows)}"

    with connection.cursor() as cursor:
        cursor.executemany(statement(_ROWS_AT_ONCE), map(values, range(0, whole, _ROWS_AT_ONCE)))
        if size > whole:
            cursor.execute(statement(size - whole), values(whole))


@contextmanager
def _indexed_afterwards(table):
    """SQLite builds an index much faster than it keeps one up."""
    query = (
        "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = %s AND sql > ''"
    )
    indexes = sql.rows(query, [table]) if connection.vendor == "sqlite" else []
    for name, _ in indexes:
        sql.run(f'DROP INDEX "{name}"')
    yield
    for _, statement in indexes:
        sql.run(statement)


def _set_figures(study, items, hits):
    counted, hit = np.bincount(items).tolist(), np.bincount(items[hits], minlength=items.max() + 1)
    asked = study.items.filter(role__in=[Role.REAL, Role.ANCHOR]).values_list("pk", "role", "audit")
    counts = [
        counting.Count(pk, role, audit, counted=counted[pk], hits=int(hit[pk]), load=counted[pk])
        for pk, role, audit in asked
    ]
    Tally.objects.filter(study=study).update(arrivals=len(items))
    counting.save(lock(study.pk), counts)
