"""A version's files, one by one or as a zip, for the admin and the API alike."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
from django.http import Http404, StreamingHttpResponse
from django.template.loader import render_to_string
from django.utils.text import slugify

from benchmarks.deposit import card, citing
from benchmarks.kinds import get_workflow, task_workflow
from benchmarks.models import GoldStandard
from benchmarks.publishing import Publication
from survey.kinds import get_kind
from wordjury.fields import by_name
from wordjury.figures import ENDINGS, Chart
from wordjury.standards.base import Export
from wordjury.tables.write.writer import csv_chunks, stamped, xlsx_bytes
from wordjury.tasks.codebook import Lookup, codebook
from wordjury.tasks.recipe import recipe_bytes
from wordjury_base.downloads import bytes_response

Maker = Callable[[], str | bytes | pd.DataFrame]


class Files:
    """Makes a file only when it is asked for."""

    def __init__(self, standard: GoldStandard) -> None:
        self.standard, self.published = standard, Publication(standard)
        self.names = standard.table_names()
        self.sources = [one["recall"] for one in standard.record["studies"] if one["recall"]]

    def makers(self) -> dict[str, Maker]:
        """By file name."""
        standard, published = self.standard, self.published
        exports = self.exports().items()
        return {
            **self._tables,
            "standard.xlsx": lambda: xlsx_bytes(self._tables["standard.csv"]()),
            **{file: partial(self._export, one) for file, one in exports},
            **{
                f"figures/{name}.{ending}": partial(self._figure, chart, ending)
                for name, chart in self.charts().items()
                for ending in ENDINGS
            },
            "README.txt": lambda: render_to_string(
                "admin/benchmarks/readme.txt", {"standard": standard, "published": published}
            ),
            "recipe.json": lambda: recipe_bytes(standard.recipe),
            "record.json": lambda: json.dumps(published.account(), ensure_ascii=False, indent=1),
            "codebook.csv": self._codebook,
            **self._deposit(),
        }

    def _deposit(self) -> dict[str, Maker]:
        """`datasets` gets Parquet: in CSV it would take the word `null` for a missing value."""
        standard, subsets = self.standard, {}
        makers: dict[str, Maker] = {}
        for file, make in self._tables.items():
            if file == "standard.csv" or file.startswith("judgments"):
                name = file.removesuffix(".csv")
                subsets[name] = f"data/{name}.parquet"
                makers[subsets[name]] = partial(_parquet, make)
        makers["README.md"] = partial(card.dataset_card, self.published, subsets)
        if card.people_rows(self.published):
            makers["who-took-part.csv"] = self._people
        if standard.authors:
            makers["CITATION.cff"] = partial(citing.citation_file, standard)
        if standard.licence:
            makers["LICENSE.txt"] = partial(citing.licence_notice, standard)
        return makers

    def _people(self) -> pd.DataFrame:
        columns = [heading.lower() for heading in card.PEOPLE_HEADINGS]
        table = pd.DataFrame(card.people_rows(self.published), columns=columns)
        return stamped(table, self.standard.simulated)

    def exports(self) -> dict[str, Export]:
        standard = self.standard
        return standard.type.exports() | task_workflow(standard.task).exports(standard)

    def charts(self) -> dict[str, Chart]:
        task = self.standard.task
        charts = self.standard.type.charts() | (task.charts() if task else {})
        return {name: chart for name, chart in charts.items() if chart.source in self.names}

    def table_files(self) -> dict[str, str]:
        """The file of each table that has one, by the table's name."""
        task = self.standard.task
        files = {task.details: f"{task.details}.csv"} if task else {}
        files |= task_workflow(task).files
        files |= {
            "table": "standard.csv",
            "breakdown": "breakdown.csv",
            "without_exclusions": "standard-without-exclusions.csv",
            "judgments": "judgments.csv",
        }
        return {name: file for name, file in files.items() if name in self.names}

    @cached_property
    def _tables(self) -> dict[str, Callable[[], pd.DataFrame]]:
        """Each is made once, for its CSV file, its Parquet file and the codebook."""
        published, files = self.published, self.table_files()
        tables: dict[str, Callable[[], pd.DataFrame]] = {"standard.csv": published.marked_table}
        tables |= {
            file: partial(self._table, name) for name, file in files.items() if name != "table"
        }
        slugs = {0: "imported"} | {one["id"]: one["slug"] for one in published.record["studies"]}
        judged = self.standard.parts.filter(name="judgments").values_list("source", flat=True)
        for source in sorted(set(judged) - {published.latest_source}):
            tables[f"judgments-{slugs[source]}.csv"] = partial(self._table, "judgments", source)
        for kind in {source["kind"] for source in self.sources}:
            records = [source for source in self.sources if source["kind"] == kind]
            for file, table in get_workflow(kind).source_files(records).items():
                tables[file] = partial(stamped, table, self.standard.simulated)
        return {file: cache(make) for file, make in tables.items()}

    def _table(self, name: str, source: int | None = None) -> pd.DataFrame:
        table = self.published.table(name, source)
        if name in task_workflow(self.standard.task).read_by_recipe:
            return table
        return stamped(table, self.standard.simulated)

    def _export(self, export: Export) -> str:
        return export.write(self.published.table(export.source))

    def _figure(self, chart: Chart, ending: str) -> bytes:
        return chart.file(self.published.table(chart.source), ending, self.standard.simulated)

    def _codebook(self) -> pd.DataFrame:
        tasks = [self.standard.task, *(get_kind(one["kind"]).task for one in self.sources)]
        # A task may work out a column of its type in its own way.
        worked_out = by_name(self.standard.task.results if self.standard.task else ())
        lookups: list[Lookup] = [
            worked_out.get,
            self.standard.type.field,
            *(task.field for task in tasks if task),
        ]
        return codebook({file: list(make()) for file, make in self._tables.items()}, *lookups)


def zip_response(standard: GoldStandard) -> StreamingHttpResponse:
    return _streamed(_zipped(Files(standard)), f"{_stem(standard)}.zip")


def file_response(standard: GoldStandard, name: str) -> StreamingHttpResponse:
    make = Files(standard).makers().get(name)
    if not make:
        raise Http404
    return _streamed(_chunks(make()), f"{_stem(standard)}-{name.rsplit('/', 1)[-1]}")


def _parquet(make: Callable[[], pd.DataFrame]) -> bytes:
    return make().to_parquet(index=False)


def _stem(standard: GoldStandard) -> str:
    name = slugify(standard.name, allow_unicode=True)[:60] or "standard"
    return f"{name}-v{standard.version}"


def _chunks(content: str | bytes | pd.DataFrame) -> Iterable[bytes]:
    if isinstance(content, pd.DataFrame):
        return csv_chunks(content)
    return [content.encode() if isinstance(content, str) else content]


def _streamed(chunks: Iterable[bytes], filename: str) -> StreamingHttpResponse:
    return StreamingHttpResponse(chunks, headers=dict(bytes_response(b"", filename).headers))


class _Outlet(BytesIO):
    """Without `tell`, ZipFile never goes back, so what it has written can be sent at once."""

    def tell(self) -> int:
        raise OSError

    def drained(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written


def _zipped(files: Files) -> Iterator[bytes]:
    outlet = _Outlet()
    with ZipFile(outlet, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, make in files.makers().items():
            with archive.open(name, "w", force_zip64=name.startswith("judgments")) as file:
                for chunk in _chunks(make()):
                    file.write(chunk)
                    yield outlet.drained()
    yield outlet.drained()
