"""What every check can do."""

import inspect
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from kaiki import Translator

from ..findings import CheckRecord
from ..fitted import Fitted

# Each check may raise a false alarm this often. Together with its size threshold, that keeps alarms rare.
ALPHA = 0.005
MIN_DEGREES_OF_FREEDOM = 8


@dataclass(frozen=True, kw_only=True)
class Check(ABC):
    """A subclass's own fields are the `details` in the results, and fill the sentences of the TOML file beside it.

    That file has `assumption` and `evidence` for the table of checks, and `title`, `explanation` and `remedy` for a
    fault that is found. A subclass overrides a method where the sentence depends on the result.
    """

    code: ClassVar[str]
    found: bool
    columns: list[str] = field(default_factory=list)

    @classmethod
    @abstractmethod
    def run(cls, fitted: Fitted) -> Self | None:
        """None where the check does not apply."""

    @property
    def details(self) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if name not in ("found", "columns")}
        return {name: value for name, value in own.items() if value is not None}

    @property
    def record(self) -> CheckRecord:
        return CheckRecord(self.code, self.columns, self.details, self.found)

    def say(self, t: Translator, key: str, **values: object) -> str:
        own = self.details | {"columns": t.labels(self.columns)}
        return t.beside(inspect.getfile(type(self)))(key, **(own | values))

    def evidence(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "evidence")

    def explanation(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "explanation", target=t.label(fitted.frame.target.name))

    def remedy(self, t: Translator, fitted: Fitted) -> str:
        """For the author."""
        return self.say(t, "remedy")

    def urgency(self, fitted: Fitted) -> int:
        """How much the fault changes what a reader should believe, from 0 to 10. At 0 it stays off the page's top."""
        return 0

    def warning(self, t: Translator, fitted: Fitted) -> str:
        """The fault in plain words, for the top of the page."""
        return self.say(t, "warning", target=t.label(fitted.frame.target.name))
