"""A number for each named row: as a model sees it if there is one, and otherwise as the table has it."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from msgspec import Struct
from propcache import cached_property

from kaiki import Data, Translator

from ..claims import Claimed
from ..models.responses import Numbers
from ..models.searched import SearchedModel
from ..roles.sizes import PerResident
from ..writeup import amounts
from ..writeup.prose import Prose
from ..writeup.voice import Voice
from .cases import Cases
from .plain_link import PlainLink, find_plain_link

# A rate that rests on fewer events than this moves by a fifth through chance alone.
FEW_EVENTS, EXTREMES = 25, 3
TIED_DIGITS = 5


class Row(Struct, frozen=True):
    name: str
    rank: int
    value: float
    expected: float | None
    """What the model predicts for it."""
    difference: float | None


class NamedValues(Struct, frozen=True, eq=False):
    target: str
    name_column: str
    rows: list[Row]
    """The highest first."""
    model: Claimed | None
    leads: bool
    """Whether nothing is clear beyond plain comparisons, so that the ranking is the page's story."""
    link: PlainLink | None
    """Sought only if the ranking leads. The expected values are then those of its line."""
    per_resident: PerResident | None
    has_small_counts: bool
    """Whether these are rates, and some at either end rest on few events."""

    @classmethod
    def of(cls, data: Data, target: str, per: str | bool, results: Sequence[object]) -> NamedValues:
        """`results` are those of other analyses, among which a model of the target is sought."""
        models = [each for each in results if isinstance(each, Claimed) and each.target == target]
        leads = all(claim.kind == "plain" for each in models for claim in each.clear_claims)
        model = next((each for each in models if isinstance(each.fit.response, Numbers)), None)
        divided = Cases(data).per(False if model else per)
        if model:
            table, link = _modelled(model, leads=leads)
        else:
            table, link = divided.data.frame[target].drop(list(data.total_rows)).to_frame("value"), None
        table = table.assign(name=data.frame[str(data.name_column)].astype(object)).dropna(subset=["name", "value"])
        table = table.assign(rank=_ranks(table["value"])).sort_values(["rank", "name"])
        rows = [
            Row(name, int(rank), value, *((None, None) if np.isnan(expected) else (expected, value - expected)))
            for name, rank, value, expected in table.reindex(columns=["name", "rank", "value", "expected"]).to_numpy()
        ]
        counts = data.frame[target][table.index].to_numpy()
        is_divided = not np.allclose(counts, table["value"]) and not (counts % 1).any()
        is_small = is_divided and bool((np.append(counts[:EXTREMES], counts[-EXTREMES:]) < FEW_EVENTS).any())
        per_resident = model.per_resident if isinstance(model, SearchedModel) else divided.per_resident
        return cls(target, str(data.name_column), rows, model, leads, link, per_resident, is_small)

    @property
    def is_share(self) -> bool:
        return bool(self.model and self.model.fit.response.is_share)

    def words(self, t: Translator) -> tuple[str, str]:
        """What the values are, for a sentence and for an axis."""
        if self.model:
            voice = Voice(self.model, t)
            return str(voice.subject()["subject"]), voice.kind.measured()
        return Prose(t.language, columns=t.columns).label(self.target), t.axis(self.target)


class Wording(Struct, frozen=True, dict=True):
    """Names and values in the page's language. All values have the same decimals."""

    named: NamedValues
    t: Translator

    def name(self, row: Row) -> str:
        return self.t.level(self.named.name_column, row.name)

    def number(self, value: float) -> str:
        return amounts.rounded(value, self._decimals)

    def signed(self, value: float) -> str:
        return "+" * (value > 0) + self.number(value)

    def amount(self, value: float) -> str:
        number = self.number(value)
        return f"{number}%" if self.named.is_share else amounts.quantity(number, self.named.target, self._with_units)

    @cached_property
    def _decimals(self) -> int:
        values = np.array([row.value for row in self.named.rows])
        low, high = np.quantile(values, [0.25, 0.75])
        decimals = 1 - math.floor(math.log10(high - low or np.ptp(values)))
        return max(decimals, 0) if (values % 1).any() else 0

    @cached_property
    def _with_units(self) -> Translator:
        """With the counters that the model's sentences have."""
        return Voice(self.named.model, self.t).t if self.named.model else self.t


def _modelled(model: Claimed, *, leads: bool) -> tuple[pd.DataFrame, PlainLink | None]:
    """By each row's position in the table. A model that predicts no better than the mean expects nothing."""
    response, held_out = model.fit.response, model.held_out
    scale = 100 if response.is_share else response.base
    values = scale * response.in_units(response.values)
    table = pd.DataFrame({"value": values}, index=model.fit.frame.positions)
    if link := find_plain_link(model, values) if leads else None:
        table["expected"] = link.line
    elif model.cross_validation.is_useful and model.fit.frame.weights is None:
        positions = held_out.data.frame.positions[held_out.split.predicted]
        table["expected"] = pd.Series(scale * response.in_units(held_out.means[0]), index=positions)
    return table, link


def _ranks(values: pd.Series[float]) -> pd.Series[float]:
    """From the highest. Fractions that differ only as single precision makes them are ties."""
    if (values % 1).any():
        usual = values[values != 0].abs().median()
        values = values.round(TIED_DIGITS - math.ceil(math.log10(usual)))
    return values.rank(method="min", ascending=False)
