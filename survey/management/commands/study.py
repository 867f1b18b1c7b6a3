import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.contrib.auth import get_user_model
from django.db import DatabaseError, transaction

from survey.design import editing, item_lists, planning, presets, questions
from survey.kinds import get_kind, item_layouts, kind_for
from survey.kinds.base import Preset, Words
from survey.languages import LANGUAGES
from survey.management import study_options
from survey.models import Question, Role, Study
from survey.monitoring import exports, flagging
from survey.monitoring.questions import with_answers
from survey.simulation.persona import right_answers
from survey.wording import mixing
from survey.wording.table import load_wording, wording_table
from wordjury.errors import InputError
from wordjury.fields import Layout
from wordjury.tasks.prose import counted
from wordjury_base import commands, installation

if TYPE_CHECKING:
    from pandas import DataFrame


class Command(commands.Command):
    help = "Create, export or rehearse a study."
    example = "wordjury study create voting pairs.csv --slug vote --panel 76 --open"

    def add_arguments(self, parser: ArgumentParser) -> None:
        study_options.add_actions(parser, self.example)

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        getattr(self, action)(options)

    def create(self, options: dict[str, Any]) -> None:
        kind, preset = get_kind(options["kind"]), Preset("", "", any_variant=True)
        if options["preset"]:
            kind, preset = presets.preset_of(kind.name, options["preset"])
        layouts = item_layouts(kind.name) if preset.any_variant else (kind.task.item_layout,)
        frame = self._items(options["items"], kind.name, layouts, options)
        installation.prepare()
        names = ["title", "language", "page_language", "panel", "share_size", "rehearsal", "seed"]
        names += ["pass_mark", "debriefing"]
        fields = {name: options[name] for name in names if options[name] is not None}
        settings = dict(preset.options) | dict(one.partition("=")[::2] for one in options["set"])
        given = {name: options[f"setting_{name}"] for name in study_options.settings()}
        settings |= {name: value for name, value in given.items() if value is not None}
        checks = options["checks"] and preset.checks
        fields |= {"slug": options["slug"], "options": settings, "checks": checks}
        owner, origin = _researcher(options["owner"]), Path(options["items"]).name
        asked = [Question(type=type) for type in preset.questions]
        with transaction.atomic():  # A refusal leaves the slug free.
            study = editing.create(kind.name, frame, owner, origin, asked, **fields)
            _set_quotas(study, options["quota"])
            self._word_and_open(study, options)
        self._report_new(study)

    def design(self, options: dict[str, Any]) -> None:
        from survey.design.design_files import design_text
        from wordjury.tables.write.writer import write_text

        with installation.reading():
            write_text(design_text(_study(options["slug"])), options["output"])
        self.report({"slug": options["slug"]}, f"Wrote the design to {options['output']}.")

    def load(self, options: dict[str, Any]) -> None:
        from survey.design.design_files import load_design, read_design

        try:
            with options["file"].open("rb") as file:
                design = read_design(file)
        except OSError as error:
            raise InputError(f"it cannot be read: {error.strerror}", file=options["file"]) from None
        installation.prepare()
        chosen = {name: options[name] for name in ("slug", "language", "rehearsal")}
        self._report_new(load_design(design, _researcher(options["owner"]), **chosen))

    def _report_new(self, study: Study) -> None:
        plan, path = planning.estimate(study), study.get_absolute_url()
        count = item_lists.listed_items(study).filter(role__in=[Role.REAL, Role.ANCHOR]).count()
        who = f"needs {plan.people:,} people" if plan.people else "takes everybody who comes,"
        self.report(
            {"slug": study.slug, "path": path, "state": study.state, "items": count}
            | {"people": plan.people, "minutes": plan.minutes},
            f"Created {path} ({study.state}) with {counted(count, 'item')}. "
            f"It {who} for about {plan.minutes} minutes each.",
        )

    def _word_and_open(self, study: Study, options: dict[str, Any]) -> None:
        if options["wording"]:
            self.warn(load_wording(study, options["wording"], study.owner))
        if options["open"]:
            try:
                editing.change_state(study, Study.State.OPEN, force=options["force"])
            except mixing.MixedLanguages as refusal:
                ways = "Give --wording FILE, --page-language en or --force"
                raise InputError(f"{refusal.reason}. {ways}") from None
        if (pages := LANGUAGES[study.shown_language]).model_written:
            self.warn([f"the standard pages in {pages.name} are model-written"])

    def wording(self, options: dict[str, Any]) -> None:
        installation.prepare()
        study = _study(options["slug"])
        if options["load"]:
            self.warn(load_wording(study, options["load"], None, options["encoding"]))
            self.report({"slug": study.slug}, f"Loaded the wording of {study.slug}.")
            return
        rows = _write([wording_table(study)], options["output"])
        self.report({"rows": rows}, f"Wrote {rows:,} texts to {options['output']}.")

    def export(self, options: dict[str, Any]) -> None:
        """Works from a full or read-only disk, except for ids, which the history must note."""
        with installation.reading():
            study = _study(options["slug"])
            behind = study.tally.flagged_at != study.tally.arrivals
        if behind:
            self._refresh_flags(study)
        if options["participants"] and options["recruiter_ids"]:
            people = exports.participants_frame(study, recruiter_ids=True)
            rows = _write([people], options["output"])
        else:
            with installation.reading():
                rows = _write(_stored_table(study, options), options["output"])
        mark = " simulated" if study.rehearsal else ""
        result = {"rows": rows, "simulated": study.rehearsal}
        self.report(result, f"Wrote {rows:,}{mark} rows to {options['output']}.")

    def _refresh_flags(self, study: Study) -> None:
        try:
            flagging.refresh_flags(study)
        except (DatabaseError, OSError) as error:
            self.warn([f"the flags leave out the latest answers, as nothing can be saved: {error}"])

    def state(self, options: dict[str, Any]) -> None:
        installation.prepare()
        study = _study(options["slug"])
        try:
            editing.change_state(study, options["state"], force=options["force"])
        except (editing.PeopleAtWork, mixing.MixedLanguages) as refusal:
            raise InputError(f"{refusal.message} with --force") from None
        self.report({"slug": study.slug, "state": study.state}, f"{study.slug} is {study.state}.")

    def simulate(self, options: dict[str, Any]) -> None:
        from survey.simulation.crowd import simulate

        if min(options["participants"], options["at_once"], options["batch"]) < 1:
            raise InputError("--participants, --at-once and --batch must be at least 1")
        if not all(0 <= options[name] <= 1 for name in ("careless", "dropouts")):
            raise InputError("--careless and --dropouts are proportions, from 0 to 1")
        names = ("seed", "careless", "dropouts", "at_once", "batch", "patience")
        settings = {name: options[name] for name in names}
        settings["keys"] = lambda kind: presets.check_keys(kind) | self._keys(kind, options)
        start = time.monotonic()
        visits = simulate(options["url"], options["participants"], **settings)
        seconds, acknowledged = time.monotonic() - start, sum(v.acknowledged for v in visits)
        states = Counter("dropped_out" if v.state == "working" else v.state for v in visits)
        told = ", ".join(f"{count} {state.replace('_', ' ')}" for state, count in states.items())
        self.report(
            {"acknowledged": acknowledged, "seconds": seconds, "participants": states},
            f"{acknowledged:,} simulated judgments acknowledged in {seconds:.1f} s ({told}).",
        )

    def _keys(self, kind: str, options: dict[str, Any]) -> dict[Words, str]:
        if not options["key"]:
            return {}
        frame = self._items(options["key"], kind, (get_kind(kind).task.item_layout,), options)
        items = item_lists.read_items(get_kind(kind), frame)
        return right_answers(get_kind(kind).shape, [i for i in items if i.expected])

    def _items(
        self, name: str, kind: str, layouts: tuple[Layout, ...], options: dict[str, Any]
    ) -> Any:
        from wordjury.sources.catalogue import resolve
        from wordjury.tables import read_table

        table = read_table(resolve(name), layouts, **commands.reading_of(options))
        notes = list(table.notes)
        try:
            item_lists.read_items(kind_for(kind, table.frame), table.frame, notes)
        except InputError as error:
            raise InputError(error.cause, file=name, line=error.line) from None
        self.warn(notes)
        return table.frame


def _set_quotas(study: Study, lines: list[str]) -> None:
    if quotas := questions.read_quotas(lines):
        gender = {"study": study, "type": Question.Type.GENDER}
        question = Question.objects.filter(**gender).first() or Question(**gender)
        question.quotas = quotas
        questions.save_question(question, study.owner)


def _stored_table(study: Study, options: dict[str, Any]) -> Iterable["DataFrame"]:
    if options["participants"]:
        return [exports.participants_frame(study, refresh=False)]
    frames = exports.response_frames(study, refresh=False)
    return with_answers(study, frames) if options["questions"] else frames


def _write(frames: Iterable["DataFrame"], path: Path) -> int:
    """Returns the number of rows."""
    from wordjury.tables.write.writer import write_table

    sizes = []

    def measured() -> Iterator["DataFrame"]:
        for frame in frames:
            sizes.append(len(frame))
            yield frame

    write_table(measured(), path)
    return sum(sizes)


def _study(slug: str) -> Study:
    if (study := Study.objects.filter(slug=slug).first()) is None:
        raise InputError(f"there is no study {slug}")
    return study


def _researcher(name: str | None) -> Any:
    found = get_user_model().objects.filter(username=name or "").first()
    if name and found is None:
        raise InputError(f"there is no researcher {name}")
    return found
