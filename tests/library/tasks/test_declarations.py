"""What follows from a task's declaration, for the real tasks and for one that makes no standard."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from django.core.management import call_command

import wordjury
from wordjury.fields import Field
from wordjury.items import Shape
from wordjury.stats.labels import Statistic
from wordjury.tables import layouts
from wordjury.tasks import all_tasks, get_task
from wordjury.tasks.base import Analysis, Output, Task
from wordjury.tasks.codebook import codebook
from wordjury.tasks.methods_paragraph import methods_paragraph
from wordjury.tasks.quality import Checks, NumberRules, own_flags
from wordjury.tasks.record import People, Record


class Remarks(Task):
    name, step, label, summary, example = "remarks", 9, "remarks", "Gather remarks", "remarks.csv"
    shape = Shape(("word",))
    answers = (Field("remark", "text", "comment", meaning="What they said."),)
    statistics = (Statistic("items", "Words"),)
    listings = {}
    outputs = (
        Output("text", "the remarks", lambda found, _: "\n".join(found.table["remark"]), "all.txt"),
    )

    def analyse(self, frame, recipe):
        return Analysis({"table": frame[["word", "remark"]]}, {"items": len(frame)})

    def quality(self):
        return NumberRules("length")

    def methods(self, record):
        yield "Remarks were gathered."

    def model(self, analysis, recipe):
        return wordjury.VectorModel(list(analysis.table["word"]), np.eye(len(analysis.table)))


@pytest.fixture
def remarks(monkeypatch, tmp_path):
    monkeypatch.setitem(all_tasks(), "remarks", Remarks())
    path = tmp_path / "said.csv"
    path.write_text("worker,word,comment,simulated\na,cat,It purrs.,true\nb,dog,It barks.,true\n")
    return path


def test_the_library_reaches_a_new_task(remarks):
    assert list(wordjury.read_table(remarks, "remarks"))[:3] == ["participant", "word", "remark"]
    gold = wordjury.analyse(remarks, "remarks", language="en")
    assert (gold.standard, gold.statistics["simulated"]) == (None, True)
    assert (gold.model.name, gold.model.language, gold.model.simulated) == ("said", "en", True)


def test_the_command_writes_a_new_tasks_text_and_model(remarks):
    text, table, model = (remarks.with_name(name) for name in ("a.txt", "a.csv", "a.wjm"))
    call_command("gold", "remarks", str(remarks), "-o", str(text), "--model", str(model))
    call_command("gold", "remarks", str(remarks), "-o", str(table))
    assert text.read_text() == "It purrs.\nIt barks."
    assert list(pd.read_csv(table)) == ["word", "remark", "simulated"]
    assert wordjury.load_model(model).words == ["cat", "dog"]


def test_a_new_task_is_described_in_its_own_words_only():
    class Kind:
        task = Remarks()

        def procedure(self, record):
            yield "People typed."

    record = Record(Kind.task, {}, Kind(), People("open", 3, {"same_answer": 1}))
    assert methods_paragraph(record) == (
        "People typed. Recruitment through an open link brought 3 participants. Of these, 1 was "
        "excluded (1 by a rule set beforehand on one answer throughout). Remarks were gathered."
    )
    assert methods_paragraph(replace(record, kind=None, people=None)) == "Remarks were gathered."
    book = codebook({"a.csv": ["remark", "vote"]}, Kind.task.field)
    assert [meaning[:9] for meaning in book["meaning"]] == ["What they", "A further"]


def test_rules_for_a_number_read_the_column_that_they_name():
    rules = NumberRules("length", tolerance=1)
    own = np.zeros(12, dtype=[*rules.columns, ("other", "i8")])
    own["item"], own["other"], own["time_ms"], own["length"] = range(12), range(12), 2000, 3
    assert set(own_flags(rules, own, Checks({0: "4"}, 1))) == {"same_answer"}
    assert "failed_checks" in own_flags(rules, own, Checks({0: "5"}, 1))


@pytest.mark.parametrize("task", all_tasks().values(), ids=all_tasks())
def test_each_column_is_declared_once_and_a_public_one_is_explained(task):
    names = [column.name for column in task.columns]
    assert len(set(names)) == len(names)
    assert [one.name for one in task.columns if one.public != "never" and not one.meaning] == []


def test_layouts_keep_their_names():
    assert layouts.RATINGS is get_task("ratings").layout
    assert layouts.RECALL.columns == ["participant", "stimulus", "response"]
    assert layouts.SIMILARITY.columns == ["word1", "word2", "score"]
    assert not hasattr(layouts, "NONSENSE")


def test_declarations_load_no_arithmetic():
    code = "import sys, wordjury.tasks as t; t.all_tasks(); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_public_name_can_be_imported():
    assert "write_table" in wordjury.__all__
    for name in wordjury.__all__:
        found = getattr(wordjury, name)
        assert name.isupper() or found.__name__ == name


def test_a_setting_outside_its_choices_is_refused():
    with pytest.raises(wordjury.InputError, match="the prior must be fitted or uniform"):
        wordjury.analyse("votes.csv", "votes", prior="flat")


@pytest.mark.parametrize(
    ("task", "settings"), [("votes", {"threshold": np.nan}), ("ratings", {"scale": (0, np.inf)})]
)
def test_a_setting_that_is_not_finite_is_refused(task, settings):
    with pytest.raises(wordjury.InputError, match="must be a finite number"):
        wordjury.analyse("judgments.csv", task, **settings)
