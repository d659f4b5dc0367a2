"""What the roles step hands to the model."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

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
        return [sources[0] for sources in self._sources("logarithm", "power")]

    @property
    def interactions(self) -> list[tuple[str, str]]:
        """The pairs of predictors whose product the table held."""
        return [(first, second) for first, second in self._sources("product")]

    def _sources(self, *reasons: str) -> list[tuple[str, ...]]:
        found = (role.related for role in self.columns.values() if role.role == "derived" and role.reason in reasons)
        return sorted({tuple(sorted(sources)) for sources in found if set(sources) <= set(self.predictors)})

    def without(self, reasons: Mapping[str, str]) -> Roles:
        """After the model has found that it cannot use these predictors."""
        sets = [tuple(name for name in members if name not in reasons) for members in self.sets]
        fellows = {name: tuple(other for other in members if other != name) for members in sets for name in members}

        def revised(role: Role) -> Role:
            if role.column in reasons and role.role in ("predictor", "treatment"):
                return Role(role.column, "unused", reasons[role.column])
            if role.reason == "set":
                return replace(role, reason="set" if fellows[role.column] else "other", related=fellows[role.column])
            return role

        return replace(
            self,
            predictors=tuple(name for name in self.predictors if name not in reasons),
            columns={name: revised(role) for name, role in self.columns.items()},
            dummies=tuple(each for each in self.dummies if each.name not in reasons),
            sets=tuple(members for members in sets if len(members) > 1),
            experiment=None if self.experiment and self.experiment.treatment in reasons else self.experiment,
            within=tuple(each for each in self.within if each.column not in reasons),
        )

    def with_counts(self, table: Data, counted_by: str) -> Roles:
        """For the whole table, which also has the counts and what was worked out from them."""
        others = {name: Role(name, "derived", "from_counts", (counted_by,)) for name in table.columns}
        return replace(self, columns={**others, **self.columns, counted_by: Role(counted_by, "count", "cases")})

    def with_measured(self, table: Data, roles: list[Role]) -> Roles:
        """With those of the columns that go with the target, in the table's order."""
        known = {**self.columns, **{role.column: role for role in roles}}
        return replace(self, columns={**{name: known[name] for name in table.columns if name in known}, **known})

    def prepare(self, data: Data) -> Data:
        """The table, or new rows, with the categories that its dummies stand for."""
        for dummies in self.dummies:
            if absent := [name for name in dummies.columns if name not in data.columns]:
                raise InputError(message("dummies_absent", columns=absent))
            data = dummies.merged(data)
        return data
