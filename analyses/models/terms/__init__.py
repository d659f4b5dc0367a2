"""The kinds of term. Each turns one or two variables into columns of the design matrix."""

from collections.abc import Iterable

from ..frame.seasons import SEASONS
from ..frame.variables import Variable
from .levels import Levels
from .number import Number
from .product import Product
from .spline import Spline
from .term import Heading, Term

__all__ = ["Heading", "Levels", "Number", "Product", "Spline", "Term", "main_effect", "straight_terms"]


def main_effect(variable: Variable) -> Term:
    """The term that a straight-line model gives the variable."""
    return Levels(variable.name, variable.levels, variable.coded) if variable.levels else Number(variable.name)


def straight_terms(variables: Iterable[Variable]) -> list[Term]:
    """The main effects of all but the seasons, which only a search adds."""
    # A flag for gaps often repeats a level for gaps, and then it is the flag that goes.
    ordered = sorted(variables, key=lambda variable: variable.part == "gap")
    return [main_effect(variable) for variable in ordered if variable.part not in SEASONS]
