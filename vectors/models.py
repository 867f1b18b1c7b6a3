"""Stored models, and their results on standards."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from django.conf import settings
from django.db import IntegrityError, models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from benchmarks.models import GoldStandard
from survey.models import Study
from wordjury.errors import InputError
from wordjury.standards.wording import MIN_COVERAGE, marks_of
from wordjury_base.models import Owned, OwnedQuerySet

if TYPE_CHECKING:
    from pandas import DataFrame

    from wordjury.figures import Chart
    from wordjury.spaces.model import Model

MOST_SIDE_BY_SIDE = 6
NAME_LENGTH = 200


class ModelQuerySet(OwnedQuerySet["StoredModel"]):
    def visible_to(self, user: Any) -> Self:
        """A model made from a study is seen by whoever sees that study, as long as it exists."""
        own = super().visible_to(user).filter(study=None)
        return own | self.filter(study__in=Study.objects.visible_to(user))


class StoredModel(Owned):
    """A model in the saved format. Its file is whole before the row exists, and never changes."""

    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(
        blank=True, max_length=2000, help_text="Where it comes from, and how to cite it."
    )
    file = models.CharField(max_length=100, unique=True, editable=False)  # within MEDIA_ROOT
    size = models.PositiveBigIntegerField()  # bytes
    checksum = models.CharField(max_length=64, blank=True, editable=False)  # SHA-256, if known
    kind = models.CharField(max_length=40)
    language = models.CharField(max_length=20, blank=True)
    words = models.PositiveIntegerField()
    dimensions = models.PositiveIntegerField(null=True, blank=True)
    scores_pairs = models.BooleanField()
    ranks = models.BooleanField()
    exportable = models.BooleanField()  # in word2vec's format
    recipe = models.JSONField(default=dict, blank=True)
    fitted_on = models.JSONField(default=list, blank=True)
    notes = models.JSONField(default=list, blank=True)
    study = models.ForeignKey(Study, models.SET_NULL, null=True, editable=False, related_name="+")
    simulated = models.BooleanField(default=False)

    objects = ModelQuerySet.as_manager()  # type: ignore[misc]

    has_namesake = False  # in the table that shows it: see `tell_apart`

    class Meta:
        verbose_name = "model"
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="one_model_name"),
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(owner=None), name="one_unowned_model_name"
            ),
        ]

    def __str__(self) -> str:
        name = f"{self.name} ({self.owner or 'no owner'})" if self.has_namesake else self.name
        return with_marks(name, ["simulated"]) if self.simulated else name

    def save(self, *args: Any, **kwargs: Any) -> None:
        """A name that another of the owner's models has gets a number."""
        wanted = self.name
        self.name = free_name(wanted, self.owner_id, but=self.pk)
        try:
            with transaction.atomic():
                super().save(*args, **kwargs)
        except IntegrityError:
            if free_name(wanted, self.owner_id, but=self.pk) == self.name:
                raise
            self.name = wanted  # Another job took the name meanwhile.
            self.save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("admin:vectors_storedmodel_change", args=[self.pk])

    @property
    def path(self) -> Path:
        return Path(settings.MEDIA_ROOT, self.file)

    @property
    def mark(self) -> str:
        """How a vote and a standard list this model. Their readers may not know its name."""
        return f"model (#{self.pk})"

    @property
    def has_neighbours(self) -> bool:
        """A model without words of its own would have to encode a whole word list for a page."""
        return self.ranks and self.words > 0

    @property
    def is_called(self) -> bool:
        """Whether scoring it takes calls, which somebody must agree to."""
        return self.kind in ("chat", "embed")

    def contributed_to(self, standard: GoldStandard) -> bool:
        return any(str(mark).endswith(f" (#{self.pk})") for mark in standard.contributors)

    def load(self, calls: int = 0) -> "Model":
        """One that is called may make only so many `calls`."""
        if not self.path.is_file():
            raise InputError("its file is missing from the data folder", file=self.name)
        model: Any = _opened(self.path, self.name, self.language)
        return model.allowing(calls) if self.is_called else model


def free_name(name: str, owner: int | None, but: int | None = None) -> str:
    """The name, or "name 2" and so on if another of the owner's models has it."""
    others = StoredModel.objects.filter(owner=owner).exclude(pk=but or 0)
    taken = set(others.values_list("name", flat=True))
    numbered = (f"{name[: NAME_LENGTH - 10]} {number}" for number in count(2))
    return next(one for one in numbered if one not in taken) if name in taken else name


def with_marks(text: str, marks: Iterable[str]) -> str:
    """Such as "fused (fitted)". A mark that the text has already is not repeated."""
    lacking = [mark for mark in marks if f"({mark})" not in text]
    return f"{text} ({', '.join(lacking)})" if lacking else text


def tell_apart(shown: Iterable[StoredModel]) -> None:
    """Have those of these models that share a name show their owner too."""
    shown = list(shown)
    names = Counter({model.pk: model.name for model in shown}.values())
    for model in shown:
        model.has_namesake = names[model.name] > 1


@lru_cache(maxsize=MOST_SIDE_BY_SIDE)
def _opened(path: Path, name: str, language: str) -> "Model":
    """The arrays are memory maps: what is worth keeping is the index of the words."""
    from wordjury.spaces.storage import load_model

    model = load_model(path)
    model.name, model.language = name, language or None
    return model


@receiver(post_delete, sender=StoredModel)
def _remove_file(instance: StoredModel, **_: Any) -> None:
    _opened.cache_clear()
    transaction.on_commit(partial(instance.path.unlink, missing_ok=True), robust=True)


class EvaluationQuerySet(models.QuerySet["Evaluation"]):
    def visible_to(self, user: Any) -> Self:
        """The results to show. One that waits to be worked out again is not among them."""
        return self.open_to(user).filter(outdated=False)

    def open_to(self, user: Any) -> Self:
        """A result tells of both its model and its standard, so it needs both to be visible."""
        return self.filter(
            model__in=StoredModel.objects.visible_to(user),
            standard__in=GoldStandard.objects.visible_to(user),
        )

    def with_proposals(self) -> Self:
        """Those whose words may go to a vote. A language model's answers never enter a study."""
        return self.filter(tables__name="retrieved").exclude(summary__has_key="answered_by")

    def listed(self, *wanted: str) -> Self:
        """With the model and the standard, but nothing bulky that is not `wanted`."""
        bulky = {"replicates", "outcomes", "model__recipe"}
        bulky |= {f"standard__{field}" for field in ("recipe", "statistics", "record")}
        versions = GoldStandard.objects.filter(series=models.OuterRef("standard__series"))
        return (
            self.select_related("model", "standard")
            .defer(*bulky.difference(wanted))
            .annotate(last_version=versions.order_by("-version").values("version")[:1])
        )


_OPTIONS = {
    "frequent": "{:,} most frequent words",
    "min_familiarity": "familiarity above {:g}",
    "norms_id": "norms #{}",
}


def options_key(options: Mapping[str, Any]) -> str:
    """Empty for a plain result."""
    return " ".join(f"{name}={value}" for name, value in sorted(options.items()))


class Evaluation(models.Model):
    """One model's result on one version of a standard, under one set of options."""

    model = models.ForeignKey(StoredModel, models.CASCADE, related_name="evaluations")
    standard = models.ForeignKey(GoldStandard, models.CASCADE, related_name="evaluations")
    options = models.JSONField(default=dict)  # `Result.options`
    key = models.CharField(max_length=200, default="")  # their `options_key`

    score = models.FloatField(null=True)  # on all items: what leaderboards rank by
    summary = models.JSONField()  # `Result.summary()`, with null for what is not defined
    replicates = models.BinaryField()  # `Result.replicates`, as little-endian doubles
    outcomes = models.BinaryField(default=b"")  # `Result.outcomes`
    # Worked out under definitions or a language that no longer hold.
    outdated = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now=True)

    objects = EvaluationQuerySet.as_manager()

    class Meta:
        verbose_name = "result"
        constraints = [
            models.UniqueConstraint(fields=["model", "standard", "key"], name="one_result")
        ]

    def __str__(self) -> str:
        return f"{self.label} on {self.standard}"

    def get_absolute_url(self) -> str:
        return reverse("admin:vectors_result", args=[self.pk])

    @property
    def options_text(self) -> str:
        """The norms go by number, since not everybody who sees the result may see them."""
        chosen = sorted(self.options.items())
        return ", ".join(_OPTIONS.get(name, name).format(value) for name, value in chosen)

    @property
    def interval(self) -> list[float | None]:
        """Of its score."""
        return self.summary.get(self.standard.type.ranking.interval) or [None, None]

    @cached_property
    def ranked_as(self) -> float | None:
        """The score that it is ranked by, which `vectors.order.in_order` may lower."""
        return self.score

    @property
    def gains_from_gaps(self) -> bool:
        return self.ranked_as != self.score

    @property
    def label(self) -> str:
        return f"{self.model} ({self.options_text})" if self.options_text else str(self.model)

    @property
    def coverage(self) -> str:
        return (
            "{covered:,} of {items:,}".format(**self.summary) if self.summary["applicable"] else "–"
        )

    @property
    def barely_covered(self) -> bool:
        summary = self.summary
        return summary["applicable"] and summary["covered"] < MIN_COVERAGE * summary["items"]

    @cached_property
    def last_version(self) -> int:
        """The number of its standard's newest version. `listed` fetches it with the row."""
        return max(self.standard.versions().values_list("version", flat=True))

    @property
    def superseded(self) -> bool:
        return self.last_version > self.standard.version

    @property
    def standard_label(self) -> str:
        if not self.superseded:
            return str(self.standard)
        name = f"{self.standard.name}, version {self.standard.version}"
        return f"{name} (superseded by version {self.last_version})"

    @property
    def marks(self) -> list[str]:
        """What a reader must know before quoting this result."""
        marks = {
            "simulated": self.standard.simulated or self.model.simulated,
            **dict.fromkeys(marks_of(self.summary), True),
            "contributed": self.model.contributed_to(self.standard),
            "old standard": self.superseded,
            "gains from gaps": self.gains_from_gaps,
        }
        return [mark for mark, applies in marks.items() if applies]

    @property
    def figures(self) -> dict[str, Any]:
        """The summary, under the names that the model and the standard have now."""
        names = {"model": str(self.model), "standard": str(self.standard)}
        found = self.summary | names | {"contributed": self.model.contributed_to(self.standard)}
        if self.superseded:
            found["superseded_by_version"] = self.last_version
        if self.gains_from_gaps:
            found["gains_from_gaps"] = True
        # PostgreSQL keeps no order of keys, and these become columns.
        type = self.standard.type
        measures = [one.key for one in (*type.measures, *type.baselines)]
        order = [*names, "kind", "items", "covered", *measures, *sorted(found)]
        return {key: found[key] for key in order if key in found}

    @property
    def chart(self) -> "Chart | None":
        return self.standard.type.result_chart() if self.summary["covered"] else None

    def marked(self, table: "DataFrame") -> "DataFrame":
        """A table to hand out, with a column for each mark."""
        return table.assign(**dict.fromkeys(self.marks, True))

    @cached_property
    def table_names(self) -> list[str]:
        return list(self.tables.values_list("name", flat=True))

    def table(self, name: str) -> "DataFrame":
        from benchmarks.packing import unpack

        return unpack(self.tables.get(name=name).data)


class ResultTable(models.Model):
    """`Result.per_item`, or one of `Result.tables`, as Parquet."""

    result = models.ForeignKey(Evaluation, models.CASCADE, related_name="tables")
    name = models.CharField(max_length=40)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["result", "name"], name="one_result_table")]

    def __str__(self) -> str:
        return self.name


class Comparison(models.Model):
    """The `PairedTest` of two results on one standard, with null for what is not defined."""

    # With constraints, removing a result could fail because a job has just compared it.
    first = models.ForeignKey(Evaluation, models.CASCADE, related_name="+", db_constraint=False)
    second = models.ForeignKey(Evaluation, models.CASCADE, related_name="+", db_constraint=False)
    leads_by_gaps = models.BooleanField()
    difference = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    p_value = models.FloatField(null=True)
    shared_difference = models.FloatField(null=True)
    shared_p_value = models.FloatField(null=True)
    items_needed = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_comparison")]

    def __str__(self) -> str:
        return f"{self.first_id} against {self.second_id}"
