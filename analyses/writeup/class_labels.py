"""What the page calls each class of a logistic model."""

from kaiki import Translator

LEVELS_NAMED = 3


def class_label(target: str, classes: list[list[str]], index: int, t: Translator) -> str:
    """The class's levels in the page's language, or a short name if it groups many."""
    t = t.beside(__file__)
    groups = [[t.level(target, level) for level in group] for group in classes]
    levels = groups[index]
    if len(levels) <= LEVELS_NAMED:
        return _one_of(levels, t)
    if len(groups) == 2 and len(other := groups[1 - index]) <= LEVELS_NAMED:
        return t("all_but", level=_one_of(other, t))
    return t("many", first=levels[0], count=len(levels) - 1)


def _one_of(levels: list[str], t: Translator) -> str:
    names = dict(zip(("first", "second", "third"), levels, strict=False))
    return levels[0] if len(levels) == 1 else t(f"one_of_{len(levels)}", **names)
