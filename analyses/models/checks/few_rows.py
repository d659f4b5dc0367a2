"""Too few rows, or too few of the rarest class, for the number of terms."""

from dataclasses import dataclass
from typing import Self

from kaiki import Translator

from ..fits import Fit
from .check import Check

ROWS_PER_TERM = 10
EVENTS_PER_TERM = 5
MIN_EVENTS = 10
OVERDISPERSED = 2
# This many rows, or this many of the rarest class, tell enough about the main findings.
AMPLE_ROWS, AMPLE_EVENTS = 80, 30


@dataclass(frozen=True, kw_only=True)
class FewRows(Check):
    """Counts the rows or events for each term (Vittinghoff and McCulloch 2007)."""

    code = "few_rows"
    rows: int | None = None
    events: int | None = None
    terms: int

    @classmethod
    def run(cls, fit: Fit) -> Self:
        frame, terms = fit.frame, fit.matrix.slopes
        events = fit.response.events
        if frame.exposure is not None and fit.dispersion < OVERDISPERSED:
            # Where rows differ by little more than chance, a row of many events is worth as many cases.
            sides = [fit.data.y, *([1 - fit.data.y] if fit.response.is_share else [])]
            events = round(min(frame.total(frame.exposure * side) for side in sides))
        if events is None:
            return cls(found=frame.size < ROWS_PER_TERM * terms, rows=frame.size, terms=terms)
        return cls(found=events < max(MIN_EVENTS, EVENTS_PER_TERM * terms), events=events, terms=terms)

    def evidence(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "evidence", each=(self.rows or self.events or 0) / self.terms)

    def explanation(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "explanation" if self.rows else "explanation_events")

    def remedy(self, t: Translator, fit: Fit) -> str:
        names = [name for name in fit.matrix.main_spans if fit.frame.variables[name].part is None]
        if len(names) == 1:
            return self.say(t, "remedy_more_rows")
        return self.say(t, "remedy", option=t.option("features", ["COLUMN"]))

    def urgency(self, fit: Fit) -> int:
        is_ample = self.rows >= AMPLE_ROWS if self.rows else (self.events or 0) >= AMPLE_EVENTS
        return 0 if is_ample else 5

    def warning(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "warning" if self.rows else "warning_events")
