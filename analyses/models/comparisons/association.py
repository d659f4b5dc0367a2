"""What a model says of one variable."""

from dataclasses import dataclass

from kaiki import internal

from .comparison import Comparison
from .profiles import Profile
from .shapes import Shape

ALPHA = 0.05


@dataclass(frozen=True, kw_only=True)
class Association:
    """A variable's comparisons, the one that speaks for it, and the evidence that it is linked at all."""

    column: str
    importance: float = 0.0
    lead: Comparison
    count: int = 1
    """How many the lead was picked from: one for each other level and each class."""
    by_chance: bool = False
    """Whether chance could give the best of that many."""
    rare: bool = False
    """Whether it rests on a level of under five rows or groups, and so is no finding."""
    shape: Shape | None = None
    legs: tuple[Comparison, ...] = ()
    """The rises and falls of a curve. For classes, a straight number has one, from a low value to a high one."""
    p_value: float = internal(1.0)
    """It allows for the choice among the variable's own comparisons, and not for the number of variables."""
    comparisons: tuple[Comparison, ...] = internal(())
    profile: Profile | None = internal(None)
    """The one that the legs come from."""

    @property
    def variable(self) -> str:
        return self.lead.variable

    @property
    def turns(self) -> bool:
        """Whether it is a curve that both rises and falls."""
        return self.shape in ("turns", "waves")

    @property
    def stands_out(self) -> bool:
        """Whether it would be clear if it were the only column. The claims decide what the page calls clear."""
        return self.p_value < ALPHA
