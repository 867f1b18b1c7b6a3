"""What a header says about its column."""

import re
from functools import cache

from wordjury.fields import MEANS, Field
from wordjury.tables import layouts
from wordjury.words import fold

_STATISTIC = re.compile(
    r"sd|std|stdev|stddev|dev|deviation|var|variance|se|stderr|error|ci|iqr|min|max|minimum"
    r"|maximum|range|median|mode|sum|total|count|n|num|votes|raters|annotators|agreement|rank"
    r"|adjusted|ceiling|freq|frequency|length|len|time|ms|rt|age|year|duration|標準偏差"
)
_STATISTIC_KEY = re.compile("averagerater|pvalue|.*(time|seconds|sem)|sem(mean|score|rating)")
_IDENTIFIER = re.compile(r"(pair|item|row|word)?(id|idx|index|no|nr|number)|unnamed|unit|row|pair")
_ABOUT_ITEM = re.compile(
    r"(pos|english|split|set|fold|group|deck|relation|type|source|origin|comments?|notes?|meta"
    r"|role|expected|language|lang|date|timestamp|truth|verdict|conc|round)\d*"
)
_LIKELY_ITEMS = {"best", "worst", "most", "least", *"abcd"}


def key(header: str) -> str:
    """`Word 1`, `word_1` and `WORD1` are one header."""
    return re.sub(r"[\W_]+", "", fold(header[:200]))


def keys(field: Field) -> list[str]:
    return [key(field.name), *field.aliases.split()]


def mentions(header: str, pattern: str | re.Pattern[str]) -> bool:
    return any(re.fullmatch(pattern, part) for part in re.findall(r"[^\W_]+", fold(header)))


def is_statistic(header: str) -> bool:
    if fold(header).strip("#") == "n/a":  # A name that is missing, whose n is no count.
        return False
    return mentions(header, rf"({_STATISTIC.pattern})\d*") or bool(
        _STATISTIC_KEY.fullmatch(key(header))
    )


def is_identifier(header: str) -> bool:
    whole = _IDENTIFIER.fullmatch(re.sub(r"\d+$", "", key(header)))
    return header == "#" or bool(whole) or mentions(header, "id")


def is_about_item(header: str) -> bool:
    return mentions(header, _ABOUT_ITEM)


def is_person(header: str) -> bool:
    return any(field.person and key(header) in keys(field) for field in _required())


def is_mean(header: str) -> bool:
    return mentions(header, f"{MEANS}|value") and not is_statistic(header)


def stem(header: str) -> str | None:
    """What is left of a numbered header such as `sub1`; None if it has no number."""
    numbered = re.fullmatch(r"(\D*)\d+(\D*)", key(header))
    return numbered[1] + numbered[2] if numbered else None


@cache
def known() -> frozenset[str]:
    """Every header of a column that some layout needs, but for those as likely to be items."""
    return frozenset(name for field in _required() for name in keys(field)) - _LIKELY_ITEMS


@cache
def _required() -> list[Field]:
    return [field for layout in layouts.all_layouts().values() for field in layout.required]
