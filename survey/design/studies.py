"""A study's life: made from a table, opened, paused, closed and deleted."""

import json
from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.text import slugify

from survey.design.arranging import Arranged, arrange
from survey.design.item_lists import items_frame, listed_items, read_items
from survey.kinds import get_kind
from survey.models import Item, Listed, Member, Share, Study
from survey.participation import counting, erasure, sql, traces
from survey.participation.terms import lock
from wordjury.errors import InputError
from wordjury_base import history

if TYPE_CHECKING:
    from pandas import DataFrame

_AT_ONCE = 2000
_VERBS = {"open": "Opened", "paused": "Paused", "closed": "Closed"}


def create_study(
    kind: str,
    items: "DataFrame",
    *,
    slug: str,
    title: str = "",
    options: dict[str, Any] | None = None,
    **fields: Any,
) -> Study:
    """A draft. `fields` are those of `Study`; the panel and the share default to the kind's."""
    declared = get_kind(kind)
    fields = {"panel": declared.paper_panel, "share_size": declared.share_size} | fields
    options = declared.read_options(options or {})
    study = Study(kind=kind, slug=slug, title=title or slug, options=options, **fields)
    validate(study)
    arranged = arrange(study, read_items(declared, items))
    with transaction.atomic():
        study.save()
        _store(study, arranged)
        history.record(study.owner, study, "Created.")
    return study


def free_slug(title: str, kind: str) -> str:
    stem = slugify(title)[:50].strip("-") or kind
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    slugs = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(slug for slug in slugs if slug not in taken)


def validate(study: Study) -> None:
    try:
        study.full_clean()
    except ValidationError as error:
        name, problems = next(iter(error.message_dict.items()))
        raise InputError(f"{name}: {problems[0]}") from None


def replace_items(study: Study, items: "DataFrame") -> None:
    edit_items(study, lambda _: items)


def edit_items(study: Study, edit: Callable[["DataFrame"], "DataFrame"]) -> None:
    """Worked out without the lock, and once more if somebody changed the study meanwhile."""
    while True:
        with transaction.atomic():
            _lock_items(study)
            study.refresh_from_db()
            edition = _edition(study)
        arranged = arrange(study, read_items(get_kind(study.kind), edit(items_frame(study))))
        with transaction.atomic():
            _lock_items(study)
            if _edition(study) == edition:
                _replace(study, arranged)
                return


def _edition(study: Study) -> int | None:
    """Every change stores all the items under new ids."""
    newest: int | None = study.items.aggregate(newest=Max("pk"))["newest"]
    return newest


def _lock_items(study: Study) -> None:
    lock(study.pk)
    study.require_whole()
    if has_started(study):
        raise InputError("people have joined, so the items cannot change; make a copy instead")


@transaction.atomic
def settings_changed(study: Study) -> None:
    """Bring the items in line with the saved settings."""
    terms = lock(study.pk)
    study.require_whole()
    if has_started(study):
        counting.panel_grew(terms)  # No other setting that bears on counting can change now.
    else:
        _replace(study, arrange(study, _as_listed(study)))


def _as_listed(study: Study) -> list[Item]:
    columns = [field.attname for field in Listed._meta.fields]
    return [Item(**row) for row in listed_items(study).order_by("pk").values(*columns)]


def has_started(study: Study) -> bool:
    return study.participants.filter(preview=False).exists()


def _replace(study: Study, arranged: Arranged) -> None:
    erasure.delete_trials(get_kind(study.kind), list(study.participants.all()))  # all previews
    study.participants.all().delete()
    _delete_items(study)
    _store(study, arranged)


def _store(study: Study, arranged: Arranged) -> None:
    _insert(Item, study, arranged.items)
    _insert(Member, study, arranged.members)


def _insert(model: type[Listed], study: Study, items: list[Item]) -> None:
    """In plain SQL, because every participant on SQLite waits for it."""
    apart = ("id", "study", "content", "extra")
    columns = [field.name for field in model._meta.fields if field.name not in apart]
    values = attrgetter(*columns)
    rows = [(study.pk, json.dumps(i.content), json.dumps(i.extra), *values(i)) for i in items]
    columns = ["study_id", "content", "extra", *columns]
    for start in range(0, len(rows), _AT_ONCE):
        sql.insert(model._meta.db_table, columns, rows[start : start + _AT_ONCE])


def _delete_items(study: Study) -> None:
    """Django's cascade would load every row first."""
    sql.run("DELETE FROM survey_item WHERE study_id = %s", [study.pk])
    sql.run("DELETE FROM survey_member WHERE study_id = %s", [study.pk])


@transaction.atomic
def set_state(study: Study, state: str, user: Any = None) -> None:
    if state not in _VERBS:
        raise InputError("a study can be opened, paused or closed")
    lock(study.pk)
    study.require_whole()
    study.refresh_from_db(fields=["state", "opened_at"])
    if state == study.state:
        return
    if study.state == Study.State.DRAFT and state != Study.State.OPEN:
        raise InputError("this study has not been opened yet")
    study.state, now = str(state), timezone.now()
    study.opened_at = study.opened_at or now
    study.closed_at = now if state == Study.State.CLOSED else None
    changes = {name: getattr(study, name) for name in ("state", "opened_at", "closed_at")}
    Study.objects.filter(pk=study.pk).update(**changes)
    if state != Study.State.CLOSED:
        lapsed = Share.objects.filter(participant__study=study, stopped=Share.Stopped.LAPSED)
        lapsed.update(stopped="")
    history.record(user, study, f"{_VERBS[state]} the study.")


def delete_study(study: Study) -> None:
    """A few people at a time, so that other studies' participants never wait long.

    The study is marked first. If this is cut short, calling it again finishes the work.
    """
    Study.objects.filter(pk=study.pk).update(state=Study.State.DELETING)
    while _delete_some(study):
        pass


@transaction.atomic
def _delete_some(study: Study) -> bool:
    """Whether anything is left."""
    try:
        lock(study.pk)
    except LookupError:  # Somebody else finished it.
        return False
    first = study.participants.order_by("pk")[: counting.PEOPLE_AT_ONCE]
    if people := next(counting.in_batches(first), None):
        erasure.delete_with_study(study, people)
        return True
    study.follow_ups.update(deleted_source=study.pk)
    _delete_items(study)
    study.delete()
    traces.drop_unneeded()
    return False
