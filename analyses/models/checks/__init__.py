"""The checks on a model. Each file holds one: its test, its typed result, its sentences and its remedy."""

from ...numerics.parallel import in_parallel
from ..fits import Fit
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
from .not_proportional import NotProportional
from .row_order import RowOrder
from .separation import Separated
from .shared_trend import SharedTrend

__all__ = ["Check", "run_checks"]

CHECKS: tuple[type[Check], ...] = (
    Leakage,
    Separated,
    FewRows,
    Imbalance,
    Nonlinearity,
    NotProportional,
    Heteroscedasticity,
    NonNormal,
    Influential,
    SharedTrend,
    Autocorrelation,
    RowOrder,
    Collinearity,
)


def run_checks(fit: Fit) -> list[Check]:
    """Run the checks that apply to this model."""
    kinds = [kind for kind in CHECKS if isinstance(fit.response, kind.response)]
    return list(filter(None, in_parallel(lambda kind: kind.run(fit), kinds, fit.frame.rows)))
