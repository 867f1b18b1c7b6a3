"""The jobs that freeze and import. A page does small work itself, and queues the rest."""

from typing import Any

from django.contrib.auth import get_user_model
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils.crypto import get_random_string

from benchmarks.holdings import study_kind
from benchmarks.kinds import kind_module
from survey.models import Study
from survey.monitoring import flagging
from wordjury.errors import InputError
from wordjury.progress import Progress, silent
from wordjury.tasks import get_task
from wordjury_base import jobs
from wordjury_base.commands import reading_of
from wordjury_base.models import Job


def start_freeze(study: Study, user: Any, **settings: Any) -> Job:
    """What can be refused at once is. The job looks again when it runs."""
    from benchmarks.freezing import check_ready

    flagging.keep_fresh(study)
    check_ready(study, **settings)
    title = f"Freeze “{study}”"
    return jobs.start(run_freeze, title=title, user=user, study=study.pk, by=user.pk, **settings)


def run_freeze(progress: Progress, *, study: int, by: int, **settings: Any) -> str:
    from benchmarks.freezing import freeze

    user = get_user_model().objects.get(pk=by)
    found = Study.objects.visible_to(user).filter(pk=study).first()
    if not found:
        raise InputError("the study has been deleted, or is no longer shared with you")
    return freeze(found, user, progress=progress, **settings).get_absolute_url()


def start_import(file: str, data: bytes, user: Any, **options: Any) -> Job:
    if uses := options.pop("uses", None):
        options["stored_uses"] = {"file": uses.name, "stored": _store(uses.data)}
    arguments = {"file": file, "stored": _store(data), "by": user.pk, **options}
    return jobs.start(run_import, title=f"Import {file}", user=user, **arguments)


def run_import(progress: Progress, *, file: str, stored: str, by: int, **options: Any) -> str:
    from wordjury.tables import Upload

    uses = options.pop("stored_uses", None)
    try:
        if uses:
            options["uses"] = Upload(uses["file"], _read(uses["stored"]))
        user = get_user_model().objects.get(pk=by)
        return import_file(file, _read(stored), user, progress, **options)
    finally:
        default_storage.delete(stored)
        if uses:
            default_storage.delete(uses["stored"])


def _store(data: bytes) -> str:
    return default_storage.save(f"imports/{get_random_string(24)}", ContentFile(data))


def _read(stored: str) -> bytes:
    if not default_storage.exists(stored):
        raise InputError("the file is no longer here; upload it again")
    with default_storage.open(stored) as upload:
        return upload.read()


def import_file(
    file: str, data: bytes, user: Any, progress: Progress = silent, **options: Any
) -> str:
    """The address of the standard or the study that the file became."""
    from benchmarks.importing import import_standard
    from wordjury.tables import Upload, read_table

    progress("Reading the table", None)
    source, holds = Upload(file, data), options.get("holds", "standard")
    kind = study_kind(holds)
    if not (importer := kind and kind_module(kind, "importing")):
        return import_standard(source, owner=user, **options).get_absolute_url()
    table = read_table(source, get_task(holds).layout, **reading_of(options))
    about = {name: options[name] for name in ("name", "credit", "language") if name in options}
    study = importer.import_study(table, owner=user, **about)
    return reverse("admin:benchmarks_results", args=[study.pk])
