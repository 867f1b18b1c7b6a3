import time
from argparse import ArgumentParser, BooleanOptionalAction
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.auth import get_user_model
from django.db import DatabaseError, transaction

from survey.design import editing, presets, questions, studies
from survey.kinds import all_kinds, get_kind, item_layouts, kind_for
from survey.kinds.base import Preset, Words
from survey.languages import LANGUAGES
from survey.models import Question, Role, Study
from survey.monitoring import exports, flagging
from survey.monitoring.questions import with_answers
from survey.simulation.persona import right_answers
from survey.wording import mixing
from survey.wording.table import load_wording, wording_table
from wordjury.errors import InputError
from wordjury.fields import Layout
from wordjury.plugins import families
from wordjury_base import commands, installation

if TYPE_CHECKING:
    from pandas import DataFrame


class Command(commands.Command):
    help = "Create, export or rehearse a study."
    example = "wordjury study create voting pairs.csv --slug vote --panel 76 --open"

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        _create_arguments(
            commands.add_action(actions, "create", "Create a study from a table", self.example)
        )
        example = "wordjury study export vote -o votes.csv"
        _export_arguments(commands.add_action(actions, "export", "Save the raw responses", example))
        summary = "Play simulated participants against a rehearsal study, over HTTP"
        example = "wordjury study simulate http://127.0.0.1:8000/s/vote/ --participants 50"
        _simulate_arguments(commands.add_action(actions, "simulate", summary, example))
        example = "wordjury study state vote closed"
        state = commands.add_action(actions, "state", "Open, pause or close a study", example)
        state.add_argument("slug")
        state.add_argument("state", choices=["open", "paused", "closed"])
        state.add_argument(
            "--force",
            action="store_true",
            help="open it in two languages, or close it on people at work",
        )
        summary = "Save its sentences for a translator, or load what they filled in"
        example = "wordjury study wording vote -o wording.xlsx"
        _wording_arguments(commands.add_action(actions, "wording", summary, example))
        summary, example = (
            "Save its whole design as a file",
            "wordjury study design vote -o vote.json",
        )
        design = commands.add_action(actions, "design", summary, example)
        design.add_argument("slug")
        design.add_argument("-o", "--output", required=True, type=Path, help="a .json file")
        summary, example = "Create a study from a design file", "wordjury study load vote.json"
        _load_arguments(commands.add_action(actions, "load", summary, example))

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
        given = {name: options[f"setting_{name}"] for name in _settings()}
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
        plan, path = studies.estimate(study), study.get_absolute_url()
        count = studies.listed_items(study).filter(role__in=[Role.REAL, Role.ANCHOR]).count()
        who = f"needs {plan.people:,} people" if plan.people else "takes everybody who comes,"
        self.report(
            {"slug": study.slug, "path": path, "state": study.state, "items": count}
            | {"people": plan.people, "minutes": plan.minutes},
            f"Created {path} ({study.state}) with {count:,} items. "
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
        items = studies.read_items(get_kind(kind), frame)
        return right_answers(get_kind(kind).shape, [i for i in items if i.expected])

    def _items(
        self, name: str, kind: str, layouts: tuple[Layout, ...], options: dict[str, Any]
    ) -> Any:
        from wordjury.sources.catalogue import resolve
        from wordjury.tables import read_table

        table = read_table(resolve(name), layouts, **commands.reading_of(options))
        notes = list(table.notes)
        try:
            studies.read_items(kind_for(kind, table.frame), table.frame, notes)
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

    def counted() -> Iterator["DataFrame"]:
        for frame in frames:
            sizes.append(len(frame))
            yield frame

    write_table(counted(), path)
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


def _settings() -> dict[str, tuple[str, forms.Field]]:
    """Every kind's settings, each with the name of a kind that has it."""
    return {
        name: (kind.family, field)
        for kind in all_kinds().values()
        for name, field in kind.settings_form.base_fields.items()
    }


def _create_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("kind", choices=list(families(all_kinds())))
    add("items", help="a table of the items")
    add("--slug", required=True, help="its name in the link /s/SLUG/")
    add("--preset", help=f"a design to start from: {', '.join(presets.all_presets())}")
    add("--title", help="what participants see (default: the slug)")
    add("--panel", type=int, help="people per item (default: as in the papers)")
    add("--share-size", type=int, help="items per person")
    for name, (kind, field) in _settings().items():
        is_switch = isinstance(field, forms.BooleanField)
        how: Any = {"action": BooleanOptionalAction} if is_switch else {"metavar": "VALUE"}
        label = field.label or name.replace("_", " ")
        default = "" if field.initial in (None, "") else f" (default {field.initial})"
        explained = f"{kind}: {label.lower()}{default}".replace("%", "%%")
        add(f"--{name.replace('_', '-')}", dest=f"setting_{name}", help=explained, **how)
    add("--set", action="append", default=[], metavar="NAME=VALUE", help="such as seconds=15")
    add("--no-checks", dest="checks", action="store_false", help="no ready-made attention checks")
    add("--pass-mark", type=int, help="right answers needed in the practice")
    add("--debriefing", metavar="TEXT", help="what people read once they have finished")
    add(
        "--quota",
        action="append",
        default=[],
        metavar="ANSWER:N",
        help="on the ready-made question of sex or gender, such as female:14",
    )
    add("--seed", type=int, help="for what is drawn about the items, such as the anchors")
    add("--owner", help="the researcher who gets it (default: the administrators)")
    add("--open", action="store_true", help="take participants at once")
    add("--force", action="store_true", help="with --open: even in two languages")
    add("--page-language", choices=list(LANGUAGES), help="default: that of the words")
    add("--wording", type=Path, metavar="FILE", help="a table of your own sentences")
    add("--rehearsal", action="store_true", help="take simulated participants")
    commands.add_reading_options(parser)


def _load_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="as `wordjury study design` or the admin saved it")
    add("--slug", default="", help="its name in the link (default: made from the title)")
    add("--language", default="", help="to repeat it in another language, such as de")
    add("--owner", help="the researcher who gets it (default: the administrators)")
    add("--rehearsal", action="store_true", help="take simulated participants")


def _wording_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug")
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("-o", "--output", type=Path, help="a .csv, .tsv or .xlsx file to fill in")
    add("--load", type=Path, metavar="FILE", help="the filled-in table")
    parser.add_argument("--encoding", help="the text encoding, if not Unicode, such as cp1250")


def _export_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("slug")
    add("-o", "--output", required=True, type=Path, help="a .csv, .tsv or .xlsx file")
    add("--participants", action="store_true", help="a row a person, instead of a judgment")
    add("--questions", action="store_true", help="add each person's answers to their judgments")
    add(
        "--recruiter-ids",
        action="store_true",
        help="with --participants: their Prolific or SONA ids",
    )


def _simulate_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("url", help="the study's link")
    add("--participants", type=int, required=True)
    add("--at-once", type=int, default=50, help="how many work at the same time (default 50)")
    add("--batch", type=int, default=20, help="answers a request (default 20)")
    add("--careless", type=float, default=0.0, help="the proportion who answer carelessly")
    add("--dropouts", type=float, default=0.0, help="the proportion who leave midway")
    add("--key", help="the study's items, so that careful people pass your own checks too")
    add("--patience", type=float, default=120, help="seconds to retry a silent server")
    add("--seed", type=int, default=0)
    commands.add_reading_options(parser)
