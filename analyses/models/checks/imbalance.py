"""A class so rare that accuracy says little."""

from dataclasses import dataclass
from typing import Self

from kaiki import Translator

from ..fitted import Fitted
from .check import Check

RARE_SHARE_OF_EVEN = 0.2


@dataclass(frozen=True, kw_only=True)
class Imbalance(Check):
    code = "imbalance"
    levels: list[str]
    share: float

    @classmethod
    def run(cls, fitted: Fitted) -> Self | None:
        target = fitted.frame.target
        if not target.classes:
            return None
        counts = target.counts
        share = float(counts.min() / counts.sum())
        found = share < RARE_SHARE_OF_EVEN / len(counts)
        return cls(found=found, columns=[target.name], levels=target.classes[counts.argmin()], share=share)

    def explanation(self, t: Translator, fitted: Fitted) -> str:
        return self.say(t, "explanation", levels=[t.level(self.columns[0], level) for level in self.levels])

    def remedy(self, t: Translator, fitted: Fitted) -> str:
        if len(fitted.frame.target.classes) == 2:
            return self.say(t, "remedy")
        return self.say(t, "remedy_several", option=t.option("positive", self.levels))
