"""What may leave a version for publication. Downloads, the API and the methods read only this.

Each part is built from a list, so that whatever else a version stores, now or from an earlier
release, stays behind.
"""

import hmac
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import pandas as pd
from django.core.cache import cache

from benchmarks import withholding
from benchmarks.deposit.groups import Counts
from benchmarks.kinds import task_workflow
from benchmarks.models import DEPOSIT_FIELDS, GoldStandard
from benchmarks.study_records import SETTINGS
from survey.kinds import get_kind
from wordjury.codes import respelt
from wordjury.tasks.base import Task
from wordjury.tasks.methods_paragraph import IMPORTED, exclusion_reasons, methods_paragraph
from wordjury.tasks.recipe import content_hash, stored_recipe
from wordjury.tasks.record import Record, read_record

_ABOUT_VERSION = ("version", "kind", "language", "credit", "simulated", "software", "erased")
_ABOUT_WORDING = (
    *("language", "model_written", "instructions", "consents", "questions", "sentences"),
    "debriefing",
)
_ABOUT_ENTRY = ("practice", "pass_mark", "failed_practice", "over_quota")
_ABOUT_STUDY = (
    *("id", *SETTINGS, "opened", "closed", "participants", "withdrawn"),
    *("kept_flagged", "unreviewed", "steps", "amendments"),
)


@dataclass
class Publication:
    standard: GoldStandard

    def table(self, name: str = "table", source: int | None = None) -> pd.DataFrame:
        """Of a table of people, `source` is the study whose are wanted, or 0 for a file."""
        standard = self.standard
        if standard.task and standard.parts.filter(name=name, buckets__gt=0).exists():
            source = self.latest_source if source is None else source
            return self._personal(name, source, standard.task)
        stored = standard.table(name)
        if name == "breakdown":  # It was stored only for columns that are published.
            return stored
        if stored.columns.intersection(standard.type.shape.words).empty:
            return stored.select_dtypes("number")  # Wordjury's summary, about no one item.
        return self.of_items(stored)

    def of_items(self, table: pd.DataFrame) -> pd.DataFrame:
        standard = self.standard
        further = {name for names in self._further.values() for name in names}
        table = withholding.of_items(table, standard.type, standard.task, further)
        table = withholding.with_unnamed_origins(table)
        if standard.erased:
            table = task_workflow(standard.task).still_given(standard, table)
        if standard.record["file"] and "first_rules" in standard.record:
            return withholding.with_own_origins(table)
        return table

    def marked_table(self) -> pd.DataFrame:
        """The standard, with the columns that give its language and baselines back."""
        frozen = self.standard.load()
        language = self.standard.record["language"]
        return replace(frozen, table=self.of_items(frozen.table), language=language).to_frame()

    @property
    def latest_source(self) -> int:
        studies = self.standard.record["studies"]
        return studies[-1]["id"] if studies else 0

    @cached_property
    def content_hash(self) -> str:
        """The download's. It differs from the version's only if something is withheld."""
        return self._once("hash", lambda: content_hash(self.marked_table(), self.standard.recipe))

    @cached_property
    def record(self) -> dict[str, Any]:
        stored = self.standard.record
        return {
            "studies": [_study(study) for study in stored["studies"]],
            "imported": bool(stored["file"]),
            "without_exclusions": _figures(stored["without_exclusions"]),
        }

    @property
    def studies_run(self) -> list[dict[str, Any]]:
        """The records of those that were run here, each after the one that gave it its items."""
        stages = [one for study in self.record["studies"] for one in (study["recall"], study)]
        return list({one["id"]: one for one in stages if one and not one["imported"]}.values())

    def lone_words(self) -> list[str]:
        """Published words that only one participant typed, for the researcher to read first."""
        return sorted(set(task_workflow(self.standard.task).lone_words(self.table)))

    @property
    def statistics(self) -> dict[str, Any]:
        return _figures(self.standard.statistics)

    @property
    def notes(self) -> list[str]:
        standard = self.standard
        notes = list(standard.record["notes"])
        if self.content_hash != standard.content_hash:
            notes.append(
                "the table is published without columns, names or erased people's own words that "
                "could identify somebody. Its figures are as frozen, but its hash is not the "
                f"version's content hash, {standard.content_hash}"
            )
        if standard.imported_by_first_rules and self._once("mixed", self._mixed_items_up):
            notes.append(
                "this version did not tell items apart by their capitals or contexts. Wordjury "
                "now does, so `gold --recipe` gives another table; import the judgments again"
            )
        return notes

    @property
    def methods(self) -> list[str]:
        """A paragraph for the imported file, if there was one, and one for each study."""
        paragraphs = [
            " ".join([methods_paragraph(read_record(one, get_kind)), *one.get("amendments", ())])
            for one in self.record["studies"]
        ]
        if not self.record["imported"]:
            return paragraphs
        task = self.standard.task
        if paragraphs or not (task and self.statistics):
            return [IMPORTED, *paragraphs]
        record = Record(task, self.statistics, as_published=not self.standard.recipe)
        return [f"{IMPORTED} {methods_paragraph(record)}"]

    def account(self) -> dict[str, Any]:
        """The download's record.json."""
        standard = self.standard
        return {
            "format": 2,
            "name": standard.name,
            "frozen": standard.created.date().isoformat(),
            **{name: getattr(standard, name) for name in (*_ABOUT_VERSION, *DEPOSIT_FIELDS)},
            "content_hash": self.content_hash,
            "contributors": standard.contributors,
            "notes": self.notes,
            "statistics": self.statistics,
            **self.record,
        }

    @property
    def _further(self) -> dict[int, list[str]]:
        """The further columns that were chosen for each source."""
        record = self.standard.record
        of_studies = {study["id"]: study["item_columns"] for study in record["studies"]}
        return {0: record["item_columns"]} | of_studies

    def _once(self, what: str, work: Callable[[], Any]) -> Any:
        """For what takes the whole table, and changes only with an erasure."""
        standard = self.standard
        key = f"standard:{standard.series}:{standard.pk}:{standard.erased}:{what}"
        return cache.get_or_set(key, work, None)

    def _personal(self, name: str, source: int, task: Task) -> pd.DataFrame:
        table = self.standard.table(name, source=source)
        if name == "judgments":
            table = withholding.of_judgments(
                table, task, self._further[source], imported=source == 0
            )
            table = withholding.with_unnamed_origins(table)
            if source == self.latest_source:
                table = task_workflow(task).as_analysed(self.standard, table)
        else:
            table = withholding.of_people(table, task)
        people = table["participant"].fillna("")
        return table.assign(participant=respelt(people, partial(self._pseudonym, source)))

    def _mixed_items_up(self) -> bool:
        if not self.standard.recipe:
            return False
        recipe = stored_recipe(self.standard.recipe)
        again = recipe.standard(recipe.analyse(self.table("judgments")), "")
        return again.fingerprint != self.standard.load().fingerprint

    def _pseudonym(self, source: int, person: str) -> str:
        if not person:  # The row of an item that nobody was asked about.
            return ""
        key, who = self.standard.pseudonym_key.encode(), f"{source} {person}".encode()
        return f"r{hmac.digest(key, who, 'sha256').hex()[:14]}"


def study_methods(stored: Mapping[str, Any]) -> str:
    """The paragraph for a study's record that belongs to no version."""
    return methods_paragraph(read_record(_study(stored), get_kind))


def _study(stored: Mapping[str, Any]) -> dict[str, Any]:
    study = {name: stored[name] for name in _ABOUT_STUDY if name in stored}
    if stored["file"]:  # Both may come from the file's name.
        del study["slug"], study["title"]
    reasons = exclusion_reasons(get_kind(stored["kind"]).task)
    excluded: Counter[str] = Counter()
    for by, count in stored["exclusions"]:
        excluded[by if by in reasons else "researcher"] += count
    # An earlier release stored exact ages and counts of genders. They stay behind.
    people, wording = stored.get("people", []), stored.get("wording")
    return study | {
        "people": people,
        "entry": _entry(stored.get("entry", {}), people),
        "wording": wording and {name: wording[name] for name in _ABOUT_WORDING},
        "imported": bool(stored["file"]),
        "extends": bool(stored["extends"]),
        "exclusions": excluded.most_common(),
        "recall": stored["recall"] and _study(stored["recall"]),
        # Nobody can be recognised as one of the people in an imported file.
        "kept_out": stored["kept_out"] and not stored["recall"]["file"],
        "statistics": _figures(stored["statistics"]),
    }


def _entry(stored: Mapping[str, Any], people: list[Counts]) -> dict[str, Any]:
    """A full quota is the size of its group, so it is stated only if all such groups are shown."""
    quotas: list[list[Any]] = []
    for question, limits in stored.get("quotas", []):
        shown = any(
            (question == one["question"].lower() or question.endswith(f"“{one['question']}”"))
            and dict(limits).keys() <= dict(one["groups"]).keys()
            for one in people
        )
        quotas.append([question, limits if shown else []])
    return {name: stored[name] for name in _ABOUT_ENTRY if name in stored} | {"quotas": quotas}


def _figures(statistics: Any) -> Any:
    """Numbers, and the name of the method."""
    if isinstance(statistics, dict):
        return {k: v if k == "method" else _figures(v) for k, v in statistics.items()}
    if isinstance(statistics, list):
        return [_figures(value) for value in statistics]
    return statistics if isinstance(statistics, int | float) else None
