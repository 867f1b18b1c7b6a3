"""What a frozen version remembers of a study: its settings, its people and who was left out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from django.db.models import Q, QuerySet

from benchmarks.deposit.groups import Counts, who_took_part
from benchmarks.models import GoldStandard, Origin
from survey.design.item_lists import listed_items
from survey.kinds import get_kind
from survey.models import Exclusion, Participant, Study
from survey.monitoring import review
from survey.monitoring.entry import entry_of
from survey.wording.sentences import wording_seen
from wordjury.jsonable import plain_json

SETTINGS = (
    *("slug", "title", "kind", "language", "state", "rehearsal", "recruitment", "panel"),
    *("share_size", "checks_per_share", "options", "seed", "instructions", "exclusion_rules"),
)
_USUAL_COLUMNS = {"pos", "recalled", "origin", "familiarity"}


def study_record(study: Study, statistics: dict[str, Any]) -> dict[str, Any]:
    """Counts only, with nothing typed by or about a person, so that an erasure leaves nothing."""
    people = review.people(study).filter(answered__gt=0, screened_by="")
    included = people.filter(excluded=False)
    undecided = [bool(review.open_flags(person)) for person in included.exclude(flags={})]
    answers = list(included.values_list("answers", flat=True))
    origin = Origin.objects.filter(study=study).first()
    return {
        "id": study.pk,
        **{name: getattr(study, name) for name in SETTINGS},
        "options": get_kind(study.kind).stated_options(study),
        "opened": study.opened_at and study.opened_at.date().isoformat(),
        "closed": study.closed_at and study.closed_at.date().isoformat(),
        "participants": people.count(),
        "withdrawn": study.tally.withdrawn,
        "exclusions": _exclusions(people),
        "kept_flagged": undecided.count(False),
        "unreviewed": undecided.count(True),
        "people": who_took_part(study.questions.all(), answers, _counted_before(study)),
        "entry": asdict(entry_of(study)),
        "extends": bool(origin and origin.extends_id),
        "file": origin and origin.file,
        "credit": origin.credit if origin else "",
        "recall": origin.recall if origin else {},
        "kept_out": bool(origin and origin.recall and study.kept_out_study),
        "wording": None if origin and origin.file else wording_seen(study),
        "statistics": plain_json(statistics),
    }


def _exclusions(people: QuerySet[Participant]) -> list[tuple[str, int]]:
    """By the rule's name, or `researcher`."""
    excluded = people.filter(excluded=True)
    in_force = Exclusion.objects.filter(participant__in=excluded, undone_at=None)
    rules = dict(in_force.order_by("-pk").values_list("participant", "rule"))
    return Counter(rule or "researcher" for rule in rules.values()).most_common()


def _counted_before(study: Study) -> list[Counts]:
    """What versions, and the follow-ups that will become versions, hold of who took part."""
    # A follow-up's version holds this study's record too, and outlives the follow-up.
    versions = GoldStandard.objects.filter(Q(studies=study) | Q(studies=None))
    stored = versions.values_list("record", flat=True)
    records = [one for record in stored for one in record.get("studies", [])]
    records += [one["recall"] for one in records if one["recall"]]
    records += Origin.objects.filter(recall__id=study.pk).values_list("recall", flat=True)
    own = [record for record in records if record["id"] == study.pk]
    return [counts for record in own for counts in record.get("people", [])]


def item_columns(study: Study) -> list[str]:
    """The further columns of its items."""
    extras = listed_items(study).values_list("extra", flat=True).order_by().distinct()
    return sorted({name for extra in extras for name in extra})


def usual_columns(names: Iterable[str]) -> list[str]:
    """The further columns that are published unless the researcher chooses others."""
    return [name for name in names if name.lower() in _USUAL_COLUMNS]
