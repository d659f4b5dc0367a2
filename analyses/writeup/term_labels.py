"""What a table calls each term of a model."""

from collections.abc import Iterable

from kaiki import Details, Table, Translator

from ..models.coefficients import Coefficient
from ..models.model import Model
from ..numerics.columns import MISSING_LEVEL, POOLED_LEVEL
from .voice import Voice

FIXED_RANGE = (5e-4, 1e7)
MAX_ROWS_UNFOLDED = 65


def term_label(column: str | None, level: str | None, logged: bool, t: Translator, *, bare: bool = False) -> str:
    """A `bare` label has neither the column's unit nor its short name."""
    t = t.beside(__file__)
    if column is None:
        return t("intercept")
    words = t.words(column)
    has_short = words.short != words.label
    label = t("with_short", label=words.label, short=words.short) if has_short and not bare else words.label
    if level is not None:
        return t("level", label=label, level=t.level(column, level))
    return t("logged", label=label) if logged else label if has_short or bare else t.axis(column)


def coefficient_label(term: Coefficient, voice: Voice, *, bare: bool = False) -> str:
    variables = [voice.variable(name) for name in term.variables]
    if not variables:
        return term_label(None, None, False, voice.t)
    variable, t = variables[0], voice.t.beside(__file__)
    if term.level is not None and (variable.part or term.level in (MISSING_LEVEL, POOLED_LEVEL)):
        return t("level", label=str(voice.name(variable)), level=voice.level(variable, term.level))
    if variable.part:
        return voice.name(variable)
    if term.level is None and term.term != variable.name:
        return term.term
    return term_label(term.column, term.level, term.logged, t, bare=bare)


def how_to_read(model: Model, t: Translator) -> str:
    """The note on the terms of a table that are not simply a column."""
    t = t.beside(__file__)
    pairs = [
        t("reference", label=t.label(name), level=t.level(name, level)) for name, level in model.references.items()
    ]
    logged = t("logged_terms") if any(term.logged for term in model.terms) else ""
    return t.paragraph(t("references", references=pairs) if pairs else "", without_reference(model, t), logged)


def without_reference(model: Model, t: Translator) -> str:
    columns = (term.column for term in model.terms if term.level is not None and term.column not in model.references)
    column = next(columns, None)
    return "" if column is None else t.beside(__file__)("no_reference", column=t.label(column))


def folded_if_long(table: Table, t: Translator) -> Table | Details:
    if len(table.rows) <= MAX_ROWS_UNFOLDED:
        return table
    return Details(t.beside(__file__)("folded", caption=table.caption, count=len(table.rows)), [table])


def four_decimals_if_enough(values: Iterable[float]) -> str:
    """A format under which coefficients line up, unless some would then show as zero."""
    return ".4f" if all(FIXED_RANGE[0] <= abs(value) < FIXED_RANGE[1] for value in values if value) else ".6g"
