"""The coefficients of a model on one scale, with their intervals."""

from collections.abc import Sequence

from kaiki import Figure

from ...models.coefficients import Coefficient
from ..term_labels import coefficient_label, without_reference
from ..voice import Voice
from .coefficient_drawing import Row, draw_coefficients

MAX_TERMS, MAX_ROWS, MIN_TERMS = 30, 48, 3
# Up to this many rows, nothing is left out: the 47 prefectures fit, with a few columns beside them.
COMPLETE_ROWS = 60


def coefficient_figure(voice: Voice) -> Figure | None:
    t, model = voice.t.beside(__file__), voice.model
    slopes: list[Coefficient] = [term for term in model.terms if term.column is not None]
    if not slopes:
        return None
    headings, axis = voice.kind.coefficient_axis()
    count = len(slopes) // len(headings)
    most = min(count, MAX_TERMS, max(MAX_ROWS // len(headings), MIN_TERMS))
    shown = count if len(slopes) <= COMPLETE_ROWS else most
    groups = [
        (heading, _largest(slopes[index * count : (index + 1) * count], shown, voice))
        for index, heading in enumerate(headings)
    ]
    rows = [row for _, members in groups for row in members]
    has_intervals = rows[0].interval is not None

    variables = [voice.variable(term.variables[0]) for term in slopes]
    units = {"level" if variable.levels else "switch" if variable.is_switch else "number" for variable in variables}
    if "number" in units:
        axis = t("axis_per_deviation", axis=axis)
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
    hint = t.paragraph(t("hint"), hollow if has_intervals else t("hint_ridge"))
    return Figure(lambda: draw_coefficients(groups, axis, (t("clear"), t("unclear")), t.language), caption, alt, hint)


def _largest(terms: Sequence[Coefficient], count: int, voice: Voice) -> list[Row]:
    rows = []
    for term in sorted(terms, key=lambda term: -abs(term.estimate * term.spread))[:count]:
        label = coefficient_label(term, voice, bare=True)
        interval = None
        if term.ci_low is not None and term.ci_high is not None:
            interval = term.ci_low * term.spread, term.ci_high * term.spread
        rows.append(Row(label, term.estimate * term.spread, interval))
    return rows
