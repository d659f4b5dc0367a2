"""Results as strict JSON: full precision, null in place of NaN, and no rows of data."""

import dataclasses
import datetime
import math
import sys
from collections.abc import Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import msgspec

from ..core.contract import INTERNAL
from ..core.data import Column, Data
from ..core.people import SMALLEST_GROUP, count_people

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
# So many numbers stay in the processor's cache.
PIECE = 1 << 15


def export(result: object) -> dict[str, Any]:
    plain = _plain(result)
    return plain if isinstance(plain, dict) else {} if plain is None else {"value": plain}


def _plain(value: Any) -> Any:
    # Asking the abstract classes is slow, and nearly every value is of one of these types.
    if value is None or type(value) in (bool, int, str):
        return value
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, msgspec.Struct):
        return _plain(msgspec.structs.asdict(value))
    if dataclasses.is_dataclass(value):
        fields = [field.name for field in dataclasses.fields(value) if INTERNAL not in field.metadata]
        return _plain({name.rstrip("_"): getattr(value, name) for name in fields})
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items() if not _may_hold_rows(item)}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    numpy = sys.modules.get("numpy")
    return bool(value) if numpy and isinstance(value, numpy.bool_) else None


def _may_hold_rows(value: object) -> bool:
    return isinstance(value, Data) or getattr(value, "ndim", 0) > 0


def summarize(data: Data) -> dict[str, Any]:
    data = data.protected()
    columns = [_summarize_column(column, data.frame[name], data) for name, column in data.columns.items()]
    notes = [{"code": note.code, **note.details} for note in data.notes]
    return export({"rows": len(data.frame), "people": data.people, "notes": notes, "columns": columns})


def _summarize_column(column: Column, values: "pd.Series[Any]", data: Data) -> dict[str, Any]:
    missing = values.isna().sum()
    entry: dict[str, Any] = {"name": column.name, "type": column.type, "missing": missing, "unit": column.unit}
    if column.private:
        entry["private"] = column.private
        entry["missing"] = None if column.private == "few_people" else missing
    elif column.type == "number":
        entry["mean"] = _mean(values.dropna() if missing else values) if missing < len(values) else None
    elif column.type == "category":
        counts = values.value_counts(sort=False)
        is_named = counts.to_numpy() > 0
        if data.people:
            persons = None if data.persons is None else data.persons.to_numpy()
            is_named = (
                count_people(values.cat.codes.to_numpy("int64") + 1, len(counts) + 1, persons)[1:] >= SMALLEST_GROUP
            )
        entry["levels"] = counts[is_named].to_dict()
        if data.people:
            entry["pooled_rows"] = counts[~is_named].sum()
    return entry


def _mean(values: "pd.Series[Any]") -> float:
    """The same whatever the order of the rows, because each part lies on a grid where every sum is exact.

    Demmel and Nguyen (2013), Fast Reproducible Floating-Point Summation.
    """
    numbers = values.to_numpy("float64")
    room, totals = len(numbers).bit_length() + 1, [0.0, 0.0]
    power = min(math.frexp(max(numbers.max(), -numbers.min()))[1] + room, 1022)
    shifts = math.ldexp(1, power), math.ldexp(1, power - sys.float_info.mant_dig + 1 + room)
    for start in range(0, len(numbers), PIECE):
        rest = numbers[start : start + PIECE]
        for index, shift in enumerate(shifts):
            part = rest + shift - shift
            totals[index] += part.sum()
            rest = rest - part
    return sum(totals) / len(numbers)


def shown_columns(data: Data, weights: str | None = None) -> list[str]:
    """The columns whose values a page can show. `weights` names a table's column of counts."""
    return [name for name, column in data.protected(weights).columns.items() if not column.private]


def to_json(results: Mapping[str, Any]) -> bytes:
    return msgspec.json.format(msgspec.json.encode(results), indent=1) + b"\n"
