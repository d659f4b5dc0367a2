"""What the page calls each class of a logistic model."""

from kaiki import Translator

from ..models.logistic_model import LogisticModel

LEVELS_NAMED = 3


def class_label(model: LogisticModel, index: int, t: Translator) -> str:
    """The class's levels in the page's language, or a short name if it groups many."""
    t = t.beside(__file__)
    groups = [[t.level(model.target, level) for level in group] for group in model.classes]
    levels = groups[index]
    if len(levels) == 1:
        return levels[0]
    if len(levels) <= LEVELS_NAMED:
        return t(f"one_of_{len(levels)}", **dict(zip(("first", "second", "third"), levels, strict=False)))
    if len(groups) == 2 and len(other := groups[1 - index]) == 1:
        return t("all_but", level=other[0])
    return t("many", first=levels[0], count=len(levels) - 1)
