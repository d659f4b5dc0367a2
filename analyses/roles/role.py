"""What the rules find: a column's role, and how the target is related to other columns."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

RoleName = Literal[
    "target",
    "exposure",
    "event",
    "count",
    "sampling_weight",
    "unit",
    "time",
    "name",
    "outcome",
    "derived",
    "treatment",
    "predictor",
    "unused",
]


@dataclass(frozen=True)
class Role:
    column: str
    role: RoleName
    reason: str
    """A code, which docs/roles.md lists."""
    related: tuple[str, ...] = ()
    """The columns that the reason speaks of, such as a derived column's sources."""


@dataclass(frozen=True)
class Relation:
    """A way in which other columns give the target."""

    kind: Literal["sum", "product", "fixed_total", "formula", "restated", "indicator", "sibling"]
    columns: tuple[str, ...]
    inverse: tuple[str, ...] = ()
    """Those of the columns that a sum subtracts, or that a product divides by."""
    given: str | None = None
    """The column within whose levels it holds."""
    total: float | None = None
    """What the target and the columns add up to, if that is fixed."""
    holds_in: tuple[int, int] | None = None
    """If some rows break a formula, how many follow it and how many were checked."""


class Baseline(Struct, frozen=True):
    """The target as it was measured earlier, with both means over the rows that have both."""

    column: str
    before: float
    after: float
