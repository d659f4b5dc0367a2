"""A class so rare that accuracy says little."""

from dataclasses import dataclass
from typing import Self

from kaiki import Translator

from ..fits import Fit
from ..responses import Classes
from .check import Check

RARE_SHARE_OF_EVEN = 0.2


@dataclass(frozen=True, kw_only=True)
class Imbalance(Check):
    """Compares the rarest class with an even share."""

    code = "imbalance"
    response = Classes
    levels: list[str]
    share: float

    @classmethod
    def run(cls, fit: Fit) -> Self:
        target = fit.response
        counts = target.counts
        share = float(counts.min() / counts.sum())
        found = share < RARE_SHARE_OF_EVEN / len(counts)
        return cls(found=found, columns=[target.name], levels=target.classes[counts.argmin()], share=share)

    def explanation(self, t: Translator, fit: Fit) -> str:
        return self.say(t, "explanation", levels=[t.level(self.columns[0], level) for level in self.levels])

    def remedy(self, t: Translator, fit: Fit) -> str:
        if len(fit.response.classes) == 2:
            return self.say(t, "remedy")
        return self.say(t, "remedy_several", option=t.option("positive", self.levels))
