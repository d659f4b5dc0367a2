"""Whether a model can be drawn in the plane of two columns."""

from ..models.frame.variables import Variable
from ..models.matrix.model_matrix import ModelMatrix


def plane_of(matrix: ModelMatrix) -> list[Variable]:
    """Its two variables, if it is straight in two numbers that can be shown as they are, and otherwise none."""
    variables = [matrix.frame.variables[name] for name in matrix.main_spans]
    is_plain = not any(each.levels or each.logged or each.origin or each.private or each.part for each in variables)
    return variables if is_plain and len(variables) == matrix.slopes == len(matrix.terms) == 2 else []
