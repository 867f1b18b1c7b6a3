"""Which kind of table this is, and which column holds what.

The user's word comes first, then the known layout, then the headers. What is left is read only if
its types allow one meaning, as two words and a number do. Anything else is a question.
"""

from wordjury.errors import InputError
from wordjury.fields import RATED_WORD, Field, Kinds, Layout
from wordjury.reading import Reading
from wordjury.tables.known import PLAIN, Known
from wordjury.tables.read import names, unnamed, wide
from wordjury.tables.read.asking import Answer, Question
from wordjury.tables.read.columns import Cells, Headed
from wordjury.tables.read.grid import quoted
from wordjury.tables.read.plan import Plan

_INDEX_HEADERS = ("", "x", "index", "unnamed0")  # What pandas and R call their row numbers.


def assign(
    cells: Cells, kinds: Kinds, known: Known, reading: Reading
) -> tuple[Plan, Question | None]:
    """The kind whose columns are named best, and what must be asked before it can be read."""
    if len(kinds) > 1 and all(kind.family and kind.family == kinds[0].family for kind in kinds):
        return _assign_variant(cells, kinds, known, reading)
    plans = [_named(Plan(kind, cells, known), reading) for kind in _possible(kinds, reading)]
    if len(plans) > 1:
        plans = [plan for plan in plans if not _hides_a_pair(plan)] or plans
    plans.sort(key=_fit, reverse=True)
    named = _fit(plans[0])[0]
    # One header, such as `word`, says little about the kind.
    best = [one for one in plans if _fit(one) == _fit(plans[0]) or _fit(one)[0] == named == 1]
    rivals = len(kinds) > 1
    asked: list[tuple[Plan, Question]] = []
    for plan in [plan for plan in best if named or plan.layout.bare] or best:
        try:
            _complete(plan, reading, rivals=rivals)
            return plan, None
        except Question as question:
            asked.append((plan, question))
    plan, first = asked[0]
    if reading.get("columns") or reading.get("raters"):
        return plan, first
    other = _which_kind(cells, kinds) if rivals and named <= 1 else None
    return plan, other or first


def _assign_variant(
    cells: Cells, kinds: Kinds, known: Known, reading: Reading
) -> tuple[Plan, Question | None]:
    """The first variant whose words are named, or else the first that can be read."""
    possible = _possible(kinds, reading)
    for kind in possible:
        plan = _named(Plan(kind, cells, known), reading)
        named = any(word.name in plan.found or word.name in plan.doubts for word in kind.words)
        if named and not _hides_a_pair(plan):
            return assign(cells, (kind,), known, reading)
    tried = []
    for kind in possible:
        plan, question = assign(cells, (kind,), known, reading)
        if question is None:
            return plan, None
        tried.append((plan, question))
    return tried[0]


def _hides_a_pair(plan: Plan) -> bool:
    """Scores of single words are not what a table holds if other words stand next to them."""
    if plan.layout.words != [RATED_WORD]:
        return False
    word = plan.found.get("word")
    if word is None:
        return sum(map(_holds_words, plan.unexplained)) > len(plan.missing)
    if plan.layout.any_table and word.key == "word":
        return False
    beside = [one for one in plan.unexplained if abs(one.place - word.place) == 1]
    if word.key == "target" and any(
        one.place < word.place and not one.is_numeric for one in beside
    ):
        return True  # What stands before a target is its prime or cue, however often it repeats.
    if any(field.person for field in plan.missing):
        beside = [one for one in beside if one.place > word.place]
    return any(map(_holds_words, beside))


def _holds_words(column: Headed) -> bool:
    return not (column.is_numeric or column.is_tag or column.is_part_of_speech)


def _possible(kinds: Kinds, reading: Reading) -> list[Layout]:
    """The kinds that have all that the user named."""
    if reading.get("raters"):
        kinds = tuple(kind for kind in kinds if kind.spread and kind.spread.person)
        if not kinds:
            raise InputError(
                "only a table of ratings or votes has a column for each person (--raters)"
            )
    chosen = {name for name, column in (reading.get("columns") or {}).items() if column != ""}
    possible = [kind for kind in kinds if chosen <= kind.fields.keys()]
    possible = possible or [
        kind for kind in kinds if kind.spread and chosen <= {*kind.fields, kind.spread.summary}
    ]
    if not possible:
        fields = ", ".join(dict.fromkeys(name for kind in kinds for name in kind.columns))
        cause = f"the columns that can be chosen are {fields}, not {', '.join(sorted(chosen))}"
        raise InputError(cause)
    return possible


def _fit(plan: Plan) -> tuple[int, int]:
    missing = [one for one in plan.missing if one.name not in plan.doubts]
    named = len(plan.layout.required) - len(missing)
    if all(len(name) == 1 for name in plan.layout.columns):
        named = 0 if missing else 1  # Letters also head options and raters.
    elif named > 2 and len(missing) > 1 and not plan.layout.offered:
        named = 0  # Four options make no best-worst answers without the two choices.
    named += sum(one.numbering for one in plan.layout.optional if one.name in plan.found)
    return named, -len(missing) if named else 0


def _named(plan: Plan, reading: Reading) -> Plan:
    _take_chosen(plan, reading)
    _take_by_header(plan)
    _take_numberings(plan)
    spread = plan.layout.spread
    if spread and not plan.spread and _may_be_wide(plan, reading):
        groups = wide.numbered_groups(plan, spread).values()
        plan.spread = sorted((one for group in groups for one in group), key=lambda one: one.place)
    if spread and plan.spread and spread.into == "rows":
        plan.found.pop(spread.field.name, None)  # Beside raters, `rating` is their mean.
    for field in plan.layout.required:
        if field.mentions and field.name not in plan.found:
            # A header decides even when the cells under it are damaged or empty.
            plain = [one for one in plan.unclaimed if not one.is_described]
            _take(plan, field, [one for one in plain if names.mentions(one.header, field.mentions)])
    return plan


def _take_chosen(plan: Plan, reading: Reading) -> None:
    cells, known, spread = plan.cells, plan.known, plan.layout.spread
    given = reading.get("columns") or {}
    plan.declined = {name for name, one in given.items() if one == ""}
    chosen = {name: cells.column(str(one)) for name, one in given.items() if one != ""}
    plan.dropped = [column for name, column in chosen.items() if name not in plan.layout.fields]
    if raters := reading.get("raters"):
        plan.spread = cells.span(raters)
    elif known.raters and spread and spread.person and (known.people or spread.into == "rows"):
        plan.spread = cells.span(known.raters)
        if not known.people:
            plan.notes.append(
                "in this layout a column of ratings is not one person, so of the figures on "
                "agreement only alpha has its usual meaning"
            )
    elif known.raters:
        plan.dropped += cells.span(known.raters)
    if len({*chosen.values(), *plan.spread}) < len(chosen) + len(plan.spread):
        raise InputError("one column was chosen for two purposes")
    plan.found = {name: column for name, column in chosen.items() if name in plan.layout.fields}
    for name, header in known.columns.items():
        column = cells.find(header)
        if name in plan.layout.fields.keys() - plan.declined and column in plan.unclaimed:
            plan.found.setdefault(name, column)


def _take_by_header(plan: Plan) -> None:
    """Every field gets its own name before any takes an alias."""
    fields = plan.layout.fields.values()
    wanted = [(one, names.key(one.name)) for one in fields]
    wanted += [(one, alias) for one in fields for alias in one.aliases.split()]
    for field, key in wanted:
        same = [one for one in plan.unclaimed if one.key == key and not one.aside]
        _take(plan, field, same if field in plan.layout.required else same[:1])


def _take(plan: Plan, field: Field, columns: list[Headed]) -> None:
    columns = [one for one in columns if one.may_answer or not field.answer]
    if not columns or field.name in {*plan.found, *plan.doubts, *plan.declined}:
        return
    if len(columns) > 1:
        plan.doubts[field.name] = columns
    else:
        plan.found[field.name] = columns[0]


def _take_numberings(plan: Plan) -> None:
    """An index column is left out, and ranks are told from scores by counting the rows."""
    first, *others = plan.cells.columns
    if first in plan.unclaimed and others:
        if plan.cells.has_header:
            is_index = first.key in _INDEX_HEADERS and first.is_numeric
        else:
            is_index = first.is_row_number and len(plan.unclaimed) > len(plan.missing)
        if is_index:
            plan.dropped.append(first)
    for field in plan.layout.optional:
        if field.numbering and not plan.cells.has_header:
            _take(plan, field, [one for one in others if one.numbers_the_rows_of(first)][:1])


def _may_be_wide(plan: Plan, reading: Reading) -> bool:
    spread = plan.layout.spread
    if not spread or spread.field.name in (reading.get("columns") or {}) or plan.known.raters:
        return False
    if spread.person and reading.get("raters") in ("", []):
        return False
    if spread.into == "rows":
        return (spread.person or spread.field.name) not in plan.found
    return not plan.found.keys() & spread.unless.split()


def _complete(plan: Plan, reading: Reading, *, rivals: bool) -> None:
    """`rivals` says that the table could be of another kind, so no number may go unexplained."""
    if declined := [one.name for one in plan.missing if one.name in plan.declined]:
        raise plan.lacks(declined[0])
    summary = plan.layout.spread.summary if plan.layout.spread else ""
    for name, columns in plan.doubts.items():
        if name in (summary, *(one.name for one in plan.missing)):
            raise plan.ambiguous(name, columns)
    spread = plan.layout.spread if _may_be_wide(plan, reading) else None
    if spread and spread.person and not reading.get("raters"):
        if plan.spread:
            wide.check_raters(plan, spread)
        elif spread.into == "rows":
            wide.take_unnumbered(plan, spread)
    named = set(plan.found)
    unnamed.take_units(plan)
    unnamed.take_by_type(plan)
    guessed = [name for name in plan.layout.columns if name in plan.found.keys() - named]
    if spread and not plan.spread and spread.into != "rows":
        wide.take_unnumbered(plan, spread)
    numbers = [one for one in plan.unexplained if one.is_numeric]
    if rivals and guessed and numbers and not any(one.answer for one in plan.layout.required):
        raise plan.lacks(guessed[0])
    if guessed and plan.cells.has_header and len(set(plan.found.values())) == len(plan.found):
        read = (f"{quoted(plan.found[name].label)} as {name}" for name in guessed)
        plan.notes.append(f"read the column {', '.join(read)}")


def _which_kind(cells: Cells, kinds: Kinds) -> Question | None:
    """The kinds that would make sense of every column, if the user asked for them."""
    answers = []
    for kind in [kind for kind in kinds if kind.offered]:
        plan, question = assign(cells, (kind,), PLAIN, Reading())
        if not question and not plan.unexplained:
            answers.append(Answer.layout(kind.key))
    if not answers:
        return None
    ways = " or ".join(answer.option for answer in answers)
    return Question(
        f"the table has {cells.contents}, which could mean several things. Name its columns in "
        f"the first row, or if it fits, give {ways}",
        answers,
    )
