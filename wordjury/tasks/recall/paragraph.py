"""How recall was pooled, for a paper's methods."""

from collections.abc import Iterator

from wordjury.tasks.prose import counted, listed
from wordjury.tasks.record import Record


def sentences(record: Record) -> Iterator[str]:
    found = record.statistics
    as_strengths = "first" in found
    if record.kind is None:
        stimuli = counted(found["stimuli"], "stimulus", "stimuli")
        yield (
            f"{'Responses' if as_strengths else 'Candidates'} came from free recall on {stimuli} "
            f"by {counted(found['participants'], 'person', 'people')}, gathered elsewhere."
        )
    candidates = counted(found["candidates"], "association" if as_strengths else "candidate")
    if "stimuli_pooled" in found:
        candidates += f" for {counted(found['stimuli_pooled'], 'stimulus', 'stimuli')}"
    steps = list(_tidying(record))
    after = f" after {listed(steps)}" if steps else ""
    pooled = "first responses" if found.get("first") else "responses"
    yield f"Their {pooled} were pooled, giving {candidates}{after}."
    if as_strengths:
        yield (
            "An association's strength is the proportion of the people who met the stimulus that "
            f"gave the response {'first' if found['first'] else 'in any position'}."
        )


def _tidying(record: Record) -> Iterator[str]:
    found = record.statistics
    if found["merged"]:
        yield f"merging {counted(found['merged'], 'variant')}"
    if found["rejected"]:
        yield f"rejecting {counted(found['rejected'], 'word')}"
    if found["waiting"]:
        yield f"leaving out {counted(found['waiting'], 'unfinished word')}"
    if found.get("long"):
        purpose = "to be a word" if "first" in found else "to vote on"
        yield f"leaving out {counted(found['long'], 'answer')} too long {purpose}"
    if found["rare"]:
        people = f"fewer than {found['min_count']} people"
        yield f"dropping {counted(found['rare'], 'word')} given by {people}{_rare_included(record)}"


def _rare_included(record: Record) -> str:
    included = record.statistics.get("rare_included")
    if included:
        return f" (the researcher included {counted(included, 'other such word')})"
    if included is None and any(step[0] == "keep" for step in record.steps):
        return " (the researcher could include such words by hand)"
    return ""
