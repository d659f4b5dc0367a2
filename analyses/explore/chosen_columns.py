"""Tell the reader when a figure shows only some of the numeric columns."""

from collections.abc import Sequence

from kaiki import Translator


def explain_choice(columns: Sequence[str], candidates: int, target: str | None, t: Translator) -> str:
    t = t.beside(__file__)
    if len(columns) == candidates:
        return ""
    if target is None:
        return t("first", shown=len(columns), candidates=candidates)
    key = "related_with_target" if target in columns else "related"
    return t(key, shown=len(columns) - (target in columns), candidates=candidates, target=t.label(target))
