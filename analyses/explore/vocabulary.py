"""What an analysis with no model needs to know of its columns, to call them as a write-up does."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct

from kaiki import Translator

from ..numerics.columns import GLANCE
from ..writeup.naming import SWITCH, in_prose
from .cases import Cases


class Vocabulary(Struct, frozen=True):
    levels: dict[str, tuple[str, ...]]
    """Those of a category or of a 0/1 column. Any other number has none."""
    whole: list[str]

    @classmethod
    def of(cls, cases: Cases, names: Iterable[str]) -> Vocabulary:
        levels: dict[str, tuple[str, ...]] = {}
        whole = []
        for column in (cases.data.columns[name] for name in names if not cases.data.columns[name].private):
            if column.type == "category":
                levels[column.name] = tuple(cases.data.frame[column.name].cat.categories)
            elif column.type == "number" and len(ranked := cases.ranked_column(column.name)):
                is_whole = not (ranked.values[:: 1 + len(ranked.values) // GLANCE**2] % 1).any()
                levels[column.name] = SWITCH if is_whole and ranked.ends() == (0, 1) else ()
                whole += [column.name] * (is_whole and not levels[column.name])
        return cls(levels, whole)

    def spoken(self, t: Translator) -> Translator:
        """The translator with these columns' counters, translated units and words such as あり and なし."""
        return in_prose(t, self.levels, self.whole)
