"""The checks on a model. Each file holds one: its test, its typed result, its sentences and its remedy."""

from ...numerics.parallel import in_parallel
from ..fitted import Fitted
from .autocorrelation import Autocorrelation
from .check import Check
from .collinearity import Collinearity
from .few_rows import FewRows
from .heteroscedasticity import Heteroscedasticity
from .imbalance import Imbalance
from .influential import Influential
from .leakage import Leakage
from .non_normal import NonNormal
from .nonlinearity import Nonlinearity
from .separation import Separated
from .shared_trend import SharedTrend

__all__ = ["Check", "run_checks"]

CHECKS: tuple[type[Check], ...] = (
    Leakage,
    Separated,
    FewRows,
    Imbalance,
    Nonlinearity,
    Heteroscedasticity,
    NonNormal,
    Influential,
    SharedTrend,
    Autocorrelation,
    Collinearity,
)


def run_checks(fitted: Fitted) -> list[Check]:
    """Those that apply to this model."""
    if fitted.has_residuals:
        # This pass is the longest, and shares its own rows among the threads.
        _ = fitted.fit.influence
    return list(filter(None, in_parallel(lambda kind: kind.run(fitted), CHECKS, fitted.frame.rows)))
