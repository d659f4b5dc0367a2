"""What the results of every model have in common."""

from collections.abc import Sequence
from dataclasses import dataclass

from kaiki import internal

from .arrays import Floats
from .effects import Effect
from .findings import Check, Finding
from .scenario import Scenario
from .selection import Selection
from .terms import Coefficient

LOGGABLE_RATIO = 2


@dataclass(frozen=True, kw_only=True)
class Model:
    target: str
    rows_used: int
    predictors: list[str]
    references: dict[str, str]
    intercept: bool
    seed: int
    terms: Sequence[Coefficient]
    effects: list[Effect]
    checks: list[Check]
    findings: list[Finding]
    loggable: list[str] = internal()
    scenario: Scenario = internal()

    def finding(self, code: str) -> Finding | None:
        return next((finding for finding in self.findings if finding.code == code), None)


def loggable_columns(selection: Selection, y: Floats | None = None) -> list[str]:
    """The columns that are not logged yet, and that range widely enough for a logarithm to change their shape."""
    bounds = {p.name: p.bounds for p in selection.design.predictors if not (p.levels or p.logged)}
    if y is not None and not selection.target_logged:
        bounds[selection.target.name] = y.min(), y.max()
    return [name for name, (low, high) in bounds.items() if 0 < LOGGABLE_RATIO * low <= high]
