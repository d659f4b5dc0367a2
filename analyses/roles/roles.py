"""What the roles step hands to the model."""

from collections.abc import Mapping
from dataclasses import dataclass

from kaiki import Data, InputError, TerminalMessages

from .dummies import Dummies
from .experiments import Experiment
from .role import Baseline, Relation, Role
from .structure import Structure
from .within import Slopes

message = TerminalMessages(__file__)


@dataclass(frozen=True, kw_only=True)
class Roles:
    structure: Structure
    predictors: tuple[str, ...]
    """What the model uses, as `prepare` names them."""
    columns: Mapping[str, Role]
    """Every column of the table, in its order."""
    relations: tuple[Relation, ...] = ()
    baseline: Baseline | None = None
    dummies: tuple[Dummies, ...] = ()
    categorical: tuple[str, ...] = ()
    """Numbers that are fitted as categories."""
    sets: tuple[tuple[str, ...], ...] = ()
    """Predictors that move together, the leading one first."""
    experiment: Experiment | None = None
    within: tuple[Slopes, ...] = ()

    @property
    def curves(self) -> list[str]:
        """The predictors whose logarithm or power the table held, which a curve must now stand for."""
        return [sources[0] for sources in self._sources("curve")]

    @property
    def interactions(self) -> list[tuple[str, str]]:
        """The pairs of predictors whose product the table held."""
        return [(first, second) for first, second in self._sources("product")]

    def _sources(self, reason: str) -> list[tuple[str, ...]]:
        found = (role.related for role in self.columns.values() if (role.role, role.reason) == ("derived", reason))
        return sorted({sources for sources in found if set(sources) <= set(self.predictors)})

    def prepare(self, data: Data) -> Data:
        """The table, or new rows, with the categories that its dummies stand for."""
        for dummies in self.dummies:
            if absent := [name for name in dummies.columns if name not in data.columns]:
                raise InputError(message("dummies_absent", columns=absent))
            data = dummies.merged(data)
        return data
