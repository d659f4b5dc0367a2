"""The columns that an author who named no target most likely wants explained."""

from ..roles import headings
from ..roles.lexicon import any_of
from .cases import Cases

OUTCOME = any_of("likely_targets", "outcomes")
SUGGESTED, MOST_CLASSES = 3, 5


def likely_targets(cases: Cases) -> list[str]:
    """Those with the heading of an outcome, and then the last column that could be one."""
    data = cases.data
    names = [name for name in reversed(list(data.columns)) if _can_be_target(cases, name)]
    return list(dict.fromkeys([*(name for name in names if OUTCOME.search(headings.words(name))), *names[:1]]))[
        :SUGGESTED
    ]


def _can_be_target(cases: Cases, name: str) -> bool:
    column, values = cases.data.columns[name], cases.data.frame[name]
    if column.private or not values.count():
        return False
    if column.type == "category":
        return 2 <= len(values.cat.categories) <= MOST_CLASSES and not column.names_rows
    return column.type == "number" and cases.is_quantity(name) and bool(values.min() < values.max())
