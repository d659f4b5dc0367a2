"""The coefficients of a model on one scale, with their intervals."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kaiki import Figure, Translator

from ..models.linear_model import LinearModel
from ..models.logistic_model import LogisticModel
from ..models.terms import Coefficient
from .class_labels import class_label
from .term_labels import term_label, without_reference

MAX_TERMS, MAX_ROWS, MIN_TERMS = 30, 48, 3
# Up to this many rows, nothing is left out: the 47 prefectures fit, with a few columns beside them.
COMPLETE_ROWS = 60


class Row(NamedTuple):
    label: str
    estimate: float
    interval: tuple[float, float] | None

    @property
    def is_unclear(self) -> bool:
        return self.interval is not None and self.interval[0] <= 0 <= self.interval[1]


def coefficient_figure(model: LinearModel | LogisticModel, t: Translator) -> Figure | None:
    t = t.beside(__file__)
    slopes: list[Coefficient] = [term for term in model.terms if term.column is not None]
    if not slopes:
        return None
    headings, axis = _headings_and_axis(model, t)
    count = len(slopes) // len(headings)
    most = min(count, MAX_TERMS, max(MAX_ROWS // len(headings), MIN_TERMS))
    shown = count if len(slopes) <= COMPLETE_ROWS else most
    groups = [
        (heading, _largest(slopes[index * count : (index + 1) * count], shown, t))
        for index, heading in enumerate(headings)
    ]
    rows = [row for _, members in groups for row in members]
    has_intervals = rows[0].interval is not None

    def draw() -> Any:
        from .coefficient_drawing import draw_coefficients

        return draw_coefficients(groups, axis, (t("clear"), t("unclear")), t.language)

    switches = {effect.column for effect in model.effects if effect.kind == "switch"}
    units = {
        "level" if term.level is not None else "switch" if term.column in switches else "number" for term in slopes
    }
    caption = t.paragraph(
        t("caption" if has_intervals else "caption_ridge"),
        t("per_deviation") if "number" in units else "",
        t("per_level") if model.references else "",
        without_reference(model, t),
        t("per_switch") if "switch" in units else "",
        t("largest" if len(groups) == 1 else "largest_by_class", shown=shown, count=count) if shown < count else "",
    )
    top = max(rows, key=lambda row: abs(row.estimate))
    alt = t("alt", target=t.label(model.target), count=shown, term=top.label, estimate=float(f"{top.estimate:.3g}"))
    hollow = t("hint_hollow") if any(row.is_unclear for row in rows) else ""
    return Figure(draw, caption, alt, t.paragraph(t("hint"), hollow if has_intervals else t("hint_ridge")))


def _headings_and_axis(model: LinearModel | LogisticModel, t: Translator) -> tuple[list[str], str]:
    if isinstance(model, LinearModel):
        return [""], t("axis_logged" if model.target_logged else "axis", target=t.axis(model.target))
    reference, *others = (class_label(model, index, t) for index in range(len(model.classes)))
    if len(others) == 1:
        return [""], t("axis_event", target=t.label(model.target), event=others[0])
    return [t("against", event=other, reference=reference) for other in others], t("axis_classes")


def _largest(terms: Sequence[Coefficient], count: int, t: Translator) -> list[Row]:
    rows = []
    for term in sorted(terms, key=lambda term: -abs(term.estimate * term.spread))[:count]:
        label = term_label(term.column, term.level, term.logged, t, bare=True)
        interval = None
        if term.ci_low is not None and term.ci_high is not None:
            interval = term.ci_low * term.spread, term.ci_high * term.spread
        rows.append(Row(label, term.estimate * term.spread, interval))
    return rows
