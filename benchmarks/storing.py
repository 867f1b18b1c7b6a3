"""Saving an analysis as a version, whole or not at all."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from django.db import transaction

from benchmarks.models import GoldStandard, Part
from benchmarks.packing import bucket_of, pack
from wordjury.jsonable import plain_json
from wordjury.release import VERSION
from wordjury.standards import Standard
from wordjury.tasks.recipe import Recipe, content_hash

ROWS_PER_BUCKET = 25_000
BLANK_RECORD: dict[str, Any] = {
    "studies": [],
    "file": "",
    "item_columns": [],
    "without_exclusions": None,
}


def new_version(
    standard: Standard, statistics: Mapping[str, Any], recipe: Recipe | None, **record: Any
) -> GoldStandard:
    """Not yet saved. The standard's notes are published, unless `record` has other `notes`."""
    stored_recipe = recipe.as_dict() if recipe else {}
    frozen = {"language": standard.language, "notes": standard.notes}
    return GoldStandard(
        name=standard.name,
        kind=standard.kind,
        language=standard.language or "",
        simulated=standard.simulated,
        size=len(standard.table),
        baselines=dict(standard.baselines),
        recipe=stored_recipe,
        statistics=plain_json(statistics),
        record=plain_json(BLANK_RECORD | frozen | record),
        notes=list(standard.notes),
        software=VERSION,
        content_hash=content_hash(standard.to_frame(), stored_recipe),
        fingerprint=standard.fingerprint,
    )


def table_parts(tables: Mapping[str, pd.DataFrame], source: int = 0) -> list[Part]:
    parts: list[Part] = []
    for name, table in tables.items():
        table = table.reset_index(drop=True)
        if "participant" in table:
            parts += _personal_parts(name, table, source)
        else:
            parts.append(Part(name=name, data=pack(table)))
    return parts


def _personal_parts(name: str, table: pd.DataFrame, source: int) -> Iterator[Part]:
    """Each person's rows are in one part."""
    buckets = len(table) // ROWS_PER_BUCKET + 1
    codes, people = pd.factorize(table["participant"])
    of_row = np.array([bucket_of(person, buckets) for person in people], dtype=int)[codes]
    for bucket, rows in table.groupby(of_row):
        yield Part(name=name, source=source, bucket=bucket, buckets=buckets, data=pack(rows))


@transaction.atomic
def save_version(standard: GoldStandard, parts: Iterable[Part]) -> None:
    standard.save()
    for part in parts:
        part.pk, part.standard = None, standard
        part.save()
