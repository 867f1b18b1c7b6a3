"""Researchers' decisions about participants. Of the flags only `outran_clock` acts alone."""

from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery

from survey.models import Exclusion, Participant, Study, Tally
from survey.participation import exclusion
from wordjury.errors import InputError
from wordjury_base import history

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_TIME_FACTOR = 10
MAX_REASON = 500


def people(study: Study) -> QuerySet[Participant]:
    return study.participants.filter(preview=False)


def named(study: Study, pseudonyms: list[str]) -> list[Participant]:
    found = list(people(study).filter(pseudonym__in=pseudonyms))
    if unknown := set(pseudonyms) - {person.pseudonym for person in found}:
        raise InputError(f"this study has no participant {min(unknown)}")
    return found


def open_flags(participant: Participant) -> list[str]:
    """The flags on which nobody has decided yet."""
    if participant.excluded:
        return []
    return [name for name in participant.flags if name not in participant.cleared]


def exclude(study: Study, participants: list[Participant], reason: str, user: Any) -> None:
    """Somebody who is excluded already takes the new reason only if named alone."""
    if not reason.strip():
        raise InputError("give a reason for excluding")
    in_force = Exclusion.objects.filter(participant__in=participants, undone_at=None)
    outdated = in_force.exclude(reason=reason)
    if len(participants) == 1 and outdated.update(reason=reason, by=user):
        history.record(user, study, f"Corrected the reason for excluding {participants[0]}.")
    exclusion.exclude(participants, reason, user=user)
    outdate_figures(study)


def keep(
    study: Study,
    participants: list[Participant],
    user: Any,
    seen: Mapping[str, Collection[str]] | None = None,
) -> int:
    """Let their answers count despite their flags, undoing any exclusion or hold.

    `seen` has the flags that the researcher was shown, by pseudonym. Somebody who has been given
    another since is left as they are. Returns how many were kept.
    """
    if seen is not None:
        participants = [p for p in participants if p.flags.keys() <= set(seen[p.pseudonym])]
    reviewed = [person for person in participants if person.flags.keys() - person.cleared]
    for person in reviewed:
        person.cleared = sorted({*person.cleared, *person.flags})
    Participant.objects.bulk_update(reviewed, ["cleared"], batch_size=100)
    if names := [person.pseudonym for person in reviewed if not person.excluded]:
        history.record(user, study, f"Kept despite their flags: {', '.join(names)}.")
    if excluded := [person for person in participants if person.excluded]:
        exclusion.undo_exclusion(excluded, user=user)
        outdate_figures(study)
    if exclusion.lift_holds(participants):
        outdate_figures(study)
    return len(participants)


def broken_rule(study: Study, participant: Participant) -> str | None:
    return next((name for name in open_flags(participant) if name in study.exclusion_rules), None)


def apply_rules(study: Study, participants: Iterable[Participant], user: Any = None) -> int:
    """Exclude those with a flag that the study's rules name, and return how many."""
    if not study.exclusion_rules:
        return 0
    excluded = exclusion.carry_out(
        Exclusion(participant=person, reason=f"By rule. {person.flags[rule]}", rule=rule, by=user)
        for person in participants
        if (rule := broken_rule(study, person))
    )
    if excluded:
        outdate_figures(study)
    return excluded


def outdate_figures(study: Study) -> None:
    """Agreement changes with who counts, though no answer has arrived."""
    Tally.objects.filter(study=study).update(flagged_at=0)


def give_time(participant: Participant, factor: float, user: Any) -> None:
    Participant.objects.filter(pk=participant.pk).update(time_factor=factor)
    message = f"Gave {participant} {factor:g} times the usual time per word."
    history.record(user, participant.study, message)


def find(study: Study, text: str) -> QuerySet[Participant]:
    """By pseudonym, or by a whole recruiter id, which is how a participant names themselves."""
    text = text.replace("\0", "")
    return people(study).filter(Q(pseudonym__icontains=text) | Q(recruiter_id__iexact=text))


def record_disclosure(study: Study, user: Any) -> None:
    history.record(user, study, "Downloaded recruiter ids.")


def with_record(participants: QuerySet[Participant]) -> QuerySet[Any]:
    """With their finished shares, and the `reason` of an exclusion that is in force."""
    in_force = Exclusion.objects.filter(participant=OuterRef("pk"), undone_at=None)
    return participants.annotate(
        shares_finished=Count("shares__finished_at"),
        last_finished=Max("shares__finished_at"),
        reason=Subquery(in_force.values("reason")[:1]),
    )


def payment_frame(study: Study, *, recruiter_ids: bool = False, user: Any = None) -> "DataFrame":
    """Who finished how many shares. Excluded people are listed too: they did the work."""
    from pandas import DataFrame

    columns = ["pseudonym", "status", "shares_finished", "last_finished", "answered", "excluded"]
    if recruiter_ids:
        record_disclosure(study, user)
        columns += ["recruiter_id", "recruiter_session", "invitation"]
    rows = with_record(people(study)).order_by("pk").values_list(*columns)
    frame = DataFrame(list(rows), columns=["participant", *columns[1:]]).convert_dtypes()
    flagged = list(people(study).exclude(flags={}))
    held = [person.pseudonym for person in flagged if person.pace == Participant.Pace.HELD]
    frame["held"] = frame["participant"].isin(held)
    frame["to_review"] = frame["participant"].isin([p.pseudonym for p in flagged if open_flags(p)])
    study.require_whole()
    return frame.assign(simulated=study.rehearsal)
