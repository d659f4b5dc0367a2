"""The columns that are still predictors as the rules take their turns, and the roles of those that are not."""

from collections.abc import Iterable
from dataclasses import dataclass

from .role import Role


@dataclass
class Remaining:
    names: list[str]
    kept: set[str]
    """Those that no rule may take: the groups, the time, and whatever an option names."""
    gone: dict[str, Role]

    @property
    def free(self) -> list[str]:
        return [name for name in self.names if name not in self.kept]

    def remove(self, roles: Iterable[Role]) -> bool:
        """Whether any column left. None does if the model would then have no predictor."""
        free = set(self.free)
        leaving = {role.column: role for role in roles if role.column in free}
        if not 0 < len(leaving) < len(self.names):
            return False
        self.names = [name for name in self.names if name not in leaving]
        self.gone |= leaving
        return True

    def put_before(self, name: str, others: Iterable[str]) -> None:
        """Of columns that determine one another, the model keeps the first."""
        place = min(self.names.index(each) for each in (name, *others))
        self.names.remove(name)
        self.names.insert(place, name)
