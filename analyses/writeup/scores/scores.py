"""What every kind of held-out score can say."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from kaiki import Cell

from .. import amounts
from ..voice import Voice


class Measures(NamedTuple):
    """One model's line in the table of scores."""

    values: dict[str, Cell]
    """By their headings."""
    baseline: list[Cell]
    """The baseline's whole line, from its name."""
    formats: dict[int, str]
    note: str = ""


class Overfit(NamedTuple):
    """A model's scores on its own rows and on new ones, and the baseline's."""

    sentence: str
    seen: float
    unseen: float
    baseline: float = 0.0


class Scores(ABC):
    def __init__(self, voice: Voice) -> None:
        self.voice, self.model = voice, voice.model
        self.metrics: Any = voice.model.cross_validation

    @abstractmethod
    def sentences(self) -> list[str]:
        """The score in plain words, beside the baseline's."""

    @abstractmethod
    def measures(self, metrics: Any) -> Measures: ...

    @property
    def is_slight(self) -> bool:
        """Whether the model beats its baseline by too little to be said to predict."""
        return False

    def overfit(self) -> Overfit | None:
        """None unless it does much worse on new rows."""
        return None

    @property
    def unseen(self) -> str:
        """What the model was tested on."""
        t, groups = self.voice.t.beside(__file__), self.model.fit.frame.groups
        return t(f"new_{self.metrics.split}", column=t.label(groups.column) if groups else "")

    def share(self, value: float) -> str:
        """Only an exact fit may be called 100%, and only none 0%."""
        if 0 < value < 0.005:
            return amounts.percentages([value, 0.5], self.voice.t)[0]
        is_plain = value < 0.99 or self.model.fit.is_exact
        return self.voice.t.format(value, ".0%") if is_plain else self.voice.t.format(min(value, 0.999), ".1%")
