"""Too few rows, or too few of the rarest class, for the number of terms."""

from dataclasses import dataclass
from typing import Self

from kaiki import Translator

from ..fitted import Fitted
from .check import Check

ROWS_PER_TERM = 10
EVENTS_PER_TERM = 5
MIN_EVENTS = 10
# This many rows, or this many of the rarest class, tell enough about the main findings.
AMPLE_ROWS, AMPLE_EVENTS = 80, 30


@dataclass(frozen=True, kw_only=True)
class FewRows(Check):
    code = "few_rows"
    rows: int | None = None
    events: int | None = None
    terms: int

    @classmethod
    def run(cls, fitted: Fitted) -> Self:
        frame, terms = fitted.frame, fitted.design.slopes
        if not frame.target.classes:
            return cls(found=frame.rows < ROWS_PER_TERM * terms, rows=frame.rows, terms=terms)
        events = int(frame.target.counts.min())
        return cls(found=events < max(MIN_EVENTS, EVENTS_PER_TERM * terms), events=events, terms=terms)

    def evidence(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "evidence", each=(self.rows or self.events or 0) / self.terms)

    def explanation(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "explanation" if self.rows else "explanation_events")

    def remedy(self, t: Translator, fitted: Fitted) -> str:
        names = [name for name in fitted.design.main_spans if fitted.frame.variables[name].part is None]
        if len(names) == 1:
            return self.say(t, "remedy_more_rows")
        return self.say(t, "remedy", option=t.option("features", names[:1]))

    def urgency(self, fitted: Fitted) -> int:
        is_ample = self.rows >= AMPLE_ROWS if self.rows else (self.events or 0) >= AMPLE_EVENTS
        return 0 if is_ample else 5

    def warning(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "warning" if self.rows else "warning_events")
