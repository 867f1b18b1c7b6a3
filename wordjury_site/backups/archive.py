"""A backup is one zip file: the database as SQLite, the secret key, and the stored files."""

import json
import os
import shutil
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.utils import timezone

from vectors.models import StoredModel
from wordjury.errors import InputError
from wordjury_base import database_kind, installation
from wordjury_base.models import Job, Owned
from wordjury_site.backups import database, verifying
from wordjury_site.backups.verifying import Damage, ModelFile

FORMAT = 1
_MANIFEST, _DATABASE, _KEY, _FILES = "wordjury.json", "wordjury.sqlite3", "secret-key", "files"
_ZIP = "backup.zip"


def back_up(target: Path) -> None:
    """Save the installation as it is now. The target is replaced only by a verified backup."""
    if not settings.SECRET_KEY_FILE.exists():
        raise InputError(f"there is no installation in {settings.DATA_DIR}: check WORDJURY_DATA")
    if target.exists() and not _is_backup(target):
        raise InputError("this exists and is not a backup, so it was left alone", file=target)
    if connection.vendor != "sqlite" and database_kind.noted(settings.DATA_DIR) == "SQLite":
        raise InputError("this installation last ran on SQLite: check DATABASE_URL")
    with (
        _alone_if_possible(),
        installation.reading(upgrade=False),
        _scratch(target.with_name(f".{target.name}.wordjury-part")) as scratch,
    ):
        try:
            _save(scratch)
        except Damage as damage:
            raise InputError(f"nothing was saved or replaced, because {damage}") from damage
        (scratch / _ZIP).replace(target)


def restore(source: Path) -> None:
    """Load a backup. The database comes last, so a restore that is cut off can be repeated."""
    with _unpacked(source) as folder, installation.maintenance():
        if connection.introspection.table_names() and any(contents().values()):
            raise InputError(
                "this installation holds studies, standards or models, so it was left alone. "
                "Point WORDJURY_DATA, and DATABASE_URL if you use it, at an empty one."
            )
        database.upgrade(folder / _DATABASE)
        for path in _files_in(folder / _FILES):
            os.renames(path, settings.MEDIA_ROOT / path.relative_to(folder / _FILES))
        installation.write_secret_key((folder / _KEY).read_text().strip())
        database.load(folder / _DATABASE)
        database_kind.note()


def contents() -> dict[str, int]:
    """How many studies, standards and models there are."""
    return {
        str(model._meta.verbose_name_plural): model._base_manager.count()
        for model in reversed(list(apps.get_models()))
        if issubclass(model, Owned) and model is not Job
    }


def _is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with suppress(BadZipFile), ZipFile(path) as archive:
        return {_MANIFEST, _DATABASE, _KEY} <= set(archive.namelist())
    return False


@contextmanager
def _alone_if_possible() -> Iterator[None]:
    """A full or read-only disk cannot take the lock's file."""
    with ExitStack() as held:
        with suppress(OSError):
            held.enter_context(installation.maintenance())
        yield


def _save(scratch: Path) -> None:
    """Starts again if a model is deleted between copying the database and copying its file."""
    while True:
        (scratch / _DATABASE).unlink(missing_ok=True)
        database.save(scratch / _DATABASE)
        models = verifying.model_files(scratch / _DATABASE)
        try:
            with _checked_meanwhile(scratch / _DATABASE):
                _pack(scratch / _ZIP, scratch / _DATABASE, models)
        except (Damage, FileNotFoundError):
            stored = set(StoredModel.objects.values_list("file", flat=True))
            if all(model.file in stored for model in models):
                raise
        else:
            return


@contextmanager
def _checked_meanwhile(saved_database: Path) -> Iterator[None]:
    """The check is the longest step, and only reads. Its finding comes before any other."""
    with ThreadPoolExecutor(1) as thread:
        check = thread.submit(verifying.check_database, saved_database)
        try:
            yield
        finally:
            check.result()


def _pack(path: Path, saved_database: Path, models: list[ModelFile]) -> None:
    manifest = {"format": FORMAT, "made": timezone.now().isoformat()}
    path.touch(mode=0o600)
    with path.open("wb") as file:
        with ZipFile(file, "w", strict_timestamps=False) as archive:
            archive.writestr(_MANIFEST, json.dumps(manifest))
            archive.write(settings.SECRET_KEY_FILE, _KEY)
            archive.write(saved_database, _DATABASE, ZIP_DEFLATED, compresslevel=1)
            for model in models:  # Vectors hardly compress.
                _check_stored(model)
                archive.write(settings.MEDIA_ROOT / model.file, f"{_FILES}/{model.file}")
        file.flush()
        os.fsync(file.fileno())


def _check_stored(model: ModelFile) -> None:
    try:
        verifying.check_model_file(model, settings.MEDIA_ROOT)
    except Damage as damage:
        advice = "Copy it back from an earlier backup, or delete that model in the admin."
        raise Damage(f"{damage}. {advice}") from damage


@contextmanager
def _unpacked(source: Path) -> Iterator[Path]:
    source.stat()  # A missing file is reported as that.
    if not _is_backup(source):
        raise InputError("this is not a Wordjury backup, or it was cut short", file=source)
    with installation.maintenance():
        is_new = connection.vendor == "sqlite" and not connection.introspection.table_names()
    if not is_new:  # Making tables takes seconds, and a new SQLite file gets the backup's own.
        installation.bring_up_to_date()
    with ZipFile(source) as archive, _scratch(settings.DATA_DIR / "restore.part") as folder:
        needed = sum(member.file_size for member in archive.infolist())
        if needed > shutil.disk_usage(folder).free:
            raise InputError(f"it needs {needed / 1e9:.1f} GB free in the data folder", file=source)
        try:
            if _extract(archive, folder) > FORMAT:
                advice = "a later release of Wordjury made it: install that one"
                raise InputError(advice, file=source)
            _check_unpacked(folder)
        except Damage as damage:
            raise InputError(f"this backup is damaged: {damage}", file=source) from damage
        yield folder


def _extract(archive: ZipFile, folder: Path) -> int:
    """Returns the number of the backup's format."""
    try:
        archive.extractall(folder)
        return int(json.loads((folder / _MANIFEST).read_bytes())["format"])
    except (BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError) as error:
        raise Damage(str(error)) from error


def _check_unpacked(folder: Path) -> None:
    with _checked_meanwhile(folder / _DATABASE):
        for model in verifying.model_files(folder / _DATABASE):
            verifying.check_model_file(model, folder / _FILES)
    if not (folder / _KEY).read_bytes().strip():
        raise Damage("the secret key is empty")


def _files_in(folder: Path) -> list[Path]:
    return sorted(Path(place, name) for place, _, names in os.walk(folder) for name in names)


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """Its name is fixed, so that what a killed run left goes with the next."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
