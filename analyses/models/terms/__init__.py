"""The kinds of term. Each turns one or two variables into columns of the design matrix."""

from ..variables import Variable
from .levels import Levels
from .number import Number
from .product import Product
from .spline import Spline
from .term import Heading, Term

__all__ = ["Heading", "Levels", "Number", "Product", "Spline", "Term", "main_effect"]


def main_effect(variable: Variable) -> Term:
    return Levels(variable.name, variable.levels, variable.coded) if variable.levels else Number(variable.name)
