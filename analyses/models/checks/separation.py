"""Classes that the predictors split without error. The solver proves it, since the method of fitting depends on it."""

from dataclasses import dataclass
from typing import Self

from kaiki import Translator

from ..fits import Fit
from ..responses import Classes
from .check import Check


@dataclass(frozen=True, kw_only=True)
class Separated(Check):
    """Reports what the solver proved (Albert and Anderson 1984)."""

    code = "separation"
    response = Classes
    kind: str | None = None
    jointly: bool | None = None
    too_large_for_firth: bool | None = None

    @classmethod
    def run(cls, fit: Fit) -> Self:
        if (separation := fit.separation) is None:
            return cls(found=False)
        columns = list(dict.fromkeys(fit.frame.variables[name].column for name in separation.variables))
        too_large = fit.too_large_for_firth or None
        return cls(
            found=True, columns=columns, kind=separation.kind, jointly=separation.jointly, too_large_for_firth=too_large
        )

    def evidence(self, t: Translator, fit: Fit) -> str:
        return self.say(t, f"evidence_{self.kind or 'none'}")

    def explanation(self, t: Translator, fit: Fit) -> str:
        what = self.say(t, f"{self.kind}{'_jointly' * bool(self.jointly)}", target=t.label(fit.response.name))
        return t.paragraph(what, self.say(t, "consequence"), self.say(t, fit.method))

    def remedy(self, t: Translator, fit: Fit) -> str:
        if len(self.columns) < len(fit.matrix.main_spans):
            return self.say(t, "remedy", option=t.option("exclude", self.columns))
        return self.say(t, "remedy_more_rows")

    def urgency(self, fit: Fit) -> int:
        return 4 if self.kind == "complete" else 0
