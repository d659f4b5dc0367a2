"""Whether a model can be drawn in the plane of two columns."""

from ..models.design import Design
from ..models.variables import Variable


def plane_of(design: Design) -> list[Variable]:
    """Its two variables, if it is straight in two numbers that can be shown as they are, and otherwise none."""
    variables = [design.frame.variables[name] for name in design.main_spans]
    is_plain = not any(each.levels or each.logged or each.origin or each.private or each.part for each in variables)
    return variables if is_plain and len(variables) == design.slopes == len(design.terms) == 2 else []
