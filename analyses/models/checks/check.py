"""What every check can do."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from kaiki import Translator

from ..findings import CheckRecord
from ..fits import Fit
from ..responses import Response

# Each check may raise a false alarm this often. Together with its size threshold, that keeps alarms rare.
ALPHA = 0.005
MIN_DEGREES_OF_FREEDOM = 8
LOGGABLE_RATIO = 2


@dataclass(frozen=True, kw_only=True)
class Check(ABC):
    """One test of a fit, with its result.

    A subclass's own fields are the `details` in the results, and fill the sentences of the TOML file beside it.
    That file has `assumption` and `evidence` for the table of checks, and `title`, `explanation` and `remedy` for a
    fault that is found. A subclass overrides a method where the sentence depends on the result.
    """

    code: ClassVar[str]
    response: ClassVar[type] = Response
    """The kind of target that it is for."""
    found: bool
    columns: list[str] = field(default_factory=list)

    @classmethod
    @abstractmethod
    def run(cls, fit: Fit) -> Self | None:
        """Test the fit. None where the check does not apply."""

    @property
    def details(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name not in ("found", "columns")}
        return {name: value for name, value in own.items() if value is not None}

    @property
    def record(self) -> CheckRecord:
        return CheckRecord(self.code, self.columns, self.details, self.found)

    def say(self, t: Translator, key: str, **values: object) -> str:
        """A sentence of its TOML file, filled with its details."""
        own = self.details | {"columns": t.labels(self.columns)}
        return t.beside(inspect.getfile(type(self)))(key, **(own | values))

    def evidence(self, t: Translator, fit: Fit) -> str:
        """What was measured, for the table of checks."""
        return self.say(t, "evidence")

    def explanation(self, t: Translator, fit: Fit) -> str:
        """What the fault means, for the reader."""
        return self.say(t, "explanation", target=t.label(fit.response.name))

    def remedy(self, t: Translator, fit: Fit) -> str:
        """What to try, for the author."""
        return self.say(t, "remedy")

    def urgency(self, fit: Fit) -> int:
        """How much the fault changes what a reader should believe, from 0 to 10. At 0 it stays off the page's top."""
        return 0

    def warning(self, t: Translator, fit: Fit) -> str:
        """The fault in plain words, for the top of the page."""
        return self.say(t, "warning", target=t.label(fit.response.name))


def loggable(fit: Fit) -> list[str]:
    """The columns that are not logged yet, and that range widely enough for a logarithm to change their shape."""
    plain = (each for each in fit.frame.variables.values() if not (each.levels or each.logged or each.origin))
    bounds = {variable.name: variable.bounds for variable in plain}
    if fit.family.link.name == "identity":
        bounds[fit.response.name] = fit.data.y.min(), fit.data.y.max()
    return [name for name, (low, high) in bounds.items() if 0 < LOGGABLE_RATIO * low <= high]
