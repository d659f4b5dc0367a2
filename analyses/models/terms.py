"""The table of coefficients that every model gives."""

from dataclasses import dataclass

from kaiki import internal

from .design import Design


@dataclass(frozen=True, kw_only=True)
class Coefficient:
    term: str
    column: str | None
    level: str | None
    estimate: float
    standardized: float
    std_error: float | None = None
    statistic: float | None = None
    p_value: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    vif: float | None = None
    logged: bool = False
    spread: float = internal(1.0)
    """A typical change in the term: one standard deviation, or 1 for a level or a 0/1 column."""


def describe_terms(design: Design, inflation: dict[str, float]) -> list[dict[str, object]]:
    """The fields of each Coefficient that come from the design alone."""
    predictors = {predictor.name: predictor for predictor in design.predictors}
    fields: list[dict[str, object]] = []
    for term in design.terms:
        fields.append({"term": term.name, "column": term.column, "level": term.level})
        if term.column is not None:
            predictor = predictors[term.column]
            spread = 1.0 if predictor.levels or predictor.is_switch else term.deviation
            fields[-1] |= {"vif": inflation[term.column], "logged": predictor.logged, "spread": spread}
    return fields
