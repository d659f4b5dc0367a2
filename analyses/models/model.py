"""What the results of every model have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from kaiki import internal

from .checks import Check
from .coefficients import Coefficient
from .comparisons.association import Association
from .comparisons.comparison import Comparer, Comparison
from .comparisons.interactions import Interaction
from .comparisons.unadjusted import Reversal
from .findings import CheckRecord, Finding
from .fits import Fit
from .responses import Metrics
from .validation import HeldOut

Value = TypeVar("Value")


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """The results of a model. Its internal fields are for the write-up."""

    target: str
    rows_used: int
    predictors: list[str]
    references: dict[str, str]
    intercept: bool
    seed: int
    family: str
    group: str | None
    time: list[str]
    weights: str | None
    covariance: str
    terms: Sequence[Coefficient]
    comparisons: list[Comparison]
    associations: list[Association]
    """One for each column, those that stand out and matter most first."""
    checks: list[CheckRecord]
    findings: list[Finding]
    cross_validation: Metrics
    selection_findings: list[Finding] = internal()
    """Those of the findings that concern the choice of rows and columns."""
    fit: Fit = internal()
    """The one that predicts, and that was checked."""
    held_out: HeldOut = internal()
    verdicts: list[Check] = internal()
    comparer: Comparer = internal()
    """It holds the fit for inference, which has imputed gaps."""
    memory: dict[str, object] = internal()
    passes_overall_test: bool = internal()
    moderations: Sequence[Interaction] = internal(())
    reversals: Sequence[Reversal] = internal(())
    compared: str | None = internal(None)
    """The column whose levels the report is about."""
    compared_plainly: bool = False
    """Whether the report tests the plain means of those levels too, with a share of the level."""

    def remembered(self, key: str, compute: Callable[[], Value]) -> Value:
        """For numbers that only a figure needs. They are computed when it is first drawn, once for all languages."""
        if key not in self.memory:
            self.memory[key] = compute()
        return cast(Value, self.memory[key])

    def finding(self, code: str) -> Finding | None:
        """The first finding with this code."""
        return next((finding for finding in self.findings if finding.code == code), None)
