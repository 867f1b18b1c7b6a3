"""What the standards have in common whose words a model should retrieve for a stimulus."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from wordjury.errors import InputError
from wordjury.standards.base import StandardType

if TYPE_CHECKING:
    from pandas import DataFrame, Series

    from wordjury.standards import Standard
    from wordjury.standards.synonyms.gold import BaseForms


class Retrieval(StandardType):
    """The second word of its shape is the one to retrieve. In a result's tables it is `synonym`."""

    scored_unit = "stimuli"
    ranks_vocabulary = True
    options = ("lemmas", "phrases", "frequent", "min_familiarity", "norms_id")
    items_a_page = 20

    def scored_items(self, table: "DataFrame") -> "DataFrame":
        from wordjury.standards.synonyms.gold import gold_words, stimuli_of

        return stimuli_of(gold_words(self._pairs(table)))

    def gold_of(self, standard: "Standard", base_forms: "BaseForms | None" = None) -> "DataFrame":
        from wordjury.standards.synonyms.gold import gold_words

        gold = gold_words(self._pairs(standard.table), base_forms)
        if gold.empty:
            cause = f"no stimulus has a {self.shape.words[1]} other than itself"
            raise InputError(cause, file=standard.name)
        return gold

    def _pairs(self, table: "DataFrame") -> "DataFrame":
        return table[self.scored_columns(table)].rename(columns={self.shape.words[1]: "synonym"})

    def item_quality(self, per_item: "DataFrame") -> "Series":
        return per_item[self.measures[0].key]

    def shown_items(
        self, per_item: "DataFrame", table: Callable[[str], "DataFrame"]
    ) -> list[dict[Any, Any]]:
        """Each stimulus with its `top` words, and the gold words `missed` among them."""

        def stimulus(row: dict[Any, Any]) -> tuple[str, str]:
            return row["stimulus"], row.get("context", "")

        def rows_of(name: str) -> list[dict[Any, Any]]:
            rows = table(name).merge(per_item.filter(["stimulus", "context"]))
            return rows.sort_values("rank").to_dict("records")

        shown = {
            stimulus(row): row | {"figure": row[self.measures[0].key], "top": [], "missed": []}
            for row in per_item.to_dict("records")
        }
        for retrieved in rows_of("retrieved"):
            shown[stimulus(retrieved)]["top"].append(retrieved)
        for gold in rows_of("ranks"):
            row = shown[stimulus(gold)]
            if not gold["rank"] <= len(row["top"]):  # The rank is NaN if it was not retrieved.
                row["missed"].append(gold)
        return list(shown.values())
