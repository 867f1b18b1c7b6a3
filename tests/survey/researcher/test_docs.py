import re

from survey.design import item_lists, studies
from survey.kinds import get_kind
from survey.monitoring import review
from tests.needs import ROOT
from wordjury.tables import Upload, read_table

QUALITY, RECRUITING = ((ROOT / f"docs/{name}.md").read_text() for name in ("quality", "recruiting"))


def test_the_example_of_checks_and_anchors_makes_a_study(db):
    (example,) = re.findall("```csv\n(.*?)```", QUALITY, re.DOTALL)
    table = read_table(Upload("items.csv", example.encode()), get_kind("voting").task.item_layout)
    study = studies.create_study("voting", table.frame, slug="example")
    assert list(item_lists.items_frame(study)["role"]) == ["real", "anchor", "check", "check"]


def test_every_flag_and_payment_column_is_explained(draft):
    for kind in map(get_kind, ["recall", "voting", "cardsort"]):
        assert all(f"| `{flag}` |" in QUALITY for flag in kind.task.quality().labels)
    columns = review.payment_frame(draft, recruiter_ids=True).columns
    assert all(f"`{column}`" in RECRUITING for column in columns)
