"""Sources that already have names and types, a DataFrame or a Parquet file, to a grid."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import InputError
from ...core.terminal import TerminalMessages
from ..arrays import Cells, level_text, to_floats
from ..grid import Grid
from ..limits import MAX_PARQUET_CELLS, check_cells, check_columns

message = TerminalMessages(__file__)


def read_frame(frame: pd.DataFrame) -> tuple[Grid, list[str]]:
    check_columns(frame.shape[1])
    names, columns = [], []
    for level, name in enumerate(frame.index.names):
        values = frame.index.get_level_values(level)
        # Unnamed whole numbers are only positions, perhaps left by a filter.
        if (name is not None or not pd.api.types.is_integer_dtype(values)) and name not in list(frame.columns):
            names.append("index" if name is None else name_text(name))
            columns.append(series_cells(pd.Series(values)))
    names += [name_text(name) for name in frame.columns]
    columns += [series_cells(series) for _, series in frame.items()]
    return Grid(columns, np.arange(1, len(frame) + 1, dtype=np.int32)), names


def read_parquet(path: Path) -> tuple[Grid, list[str]]:
    """By way of pandas, which restores the index and the periods, so that a file and its DataFrame read alike."""
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            schema = file.schema_arrow
            check_columns(len(schema))
            check_cells(file.metadata.num_rows * len(schema), MAX_PARQUET_CELLS)
        for zone in {kind.tz for kind in schema.types if getattr(kind, "tz", None)}:
            check_zone(zone)
        with path.open("rb") as stream:
            frame = pd.read_parquet(stream, dtype_backend="pyarrow")
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(message("damaged_parquet")) from error
    # Parquet itself keeps only categories of text.
    for column in (schema.pandas_metadata or {}).get("columns", ()):
        name = column["name"]
        if column["pandas_type"] == "categorical" and name in frame and frame[name].dtype.kind in "iufb":
            frame[name] = pd.Categorical(frame[name], ordered=column["metadata"]["ordered"])
    return read_frame(frame)


def check_zone(zone: str) -> None:
    try:
        pa.array([0], pa.timestamp("s", zone)).to_pandas()
    except (ValueError, LookupError):
        raise InputError(message("unknown_zone", zone=zone)) from None


def name_text(name: object) -> str:
    if isinstance(name, tuple):
        parts = (name_text(part) for part in name)
        return " ".join(part for part in parts if part and not part.startswith("Unnamed: "))
    return "" if name is None or name != name else str(name)


def series_cells(series: pd.Series) -> Cells:
    if isinstance(series.dtype, pd.ArrowDtype) and isinstance(series.dtype.pyarrow_dtype, pa.ExtensionType):
        series = pa.array(series).to_pandas()
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    elif isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(np.asarray(series))
    elif isinstance(series.dtype, pd.CategoricalDtype):
        levels = pa.array([level_text(level) for level in series.cat.categories] + [""])
        codes = series.cat.codes.to_numpy(np.int64) % len(levels)
        return pa.DictionaryArray.from_arrays(codes, levels, ordered=bool(series.cat.ordered))
    try:
        if not isinstance(series.dtype, pd.IntervalDtype):
            return plain_cells(pa.array(series, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError):
        pass  # Mixed objects are read from their text, like the cells of a file.
    return pa.array(series.astype(object).map(str).where(series.notna(), ""), pa.string())


def plain_cells(cells: Cells) -> Cells:
    """The column as numbers, timestamps, durations, text, or levels of text."""
    kind = cells.type
    if pa.types.is_dictionary(kind) and kind.ordered:
        return series_cells(cells.to_pandas())
    if pa.types.is_integer(kind) or pa.types.is_float64(kind) or pa.types.is_duration(kind):
        return cells
    if pa.types.is_floating(kind):
        return cells.cast(pa.float64())
    if pa.types.is_decimal(kind):
        return pa.array(to_floats(cells.cast(pa.string())))
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        if zone := getattr(kind, "tz", None):
            check_zone(zone)
        # Arrow's own local_timestamp needs a database of zones, and older versions refuse an offset such as +09:00.
        local = pa.array(cells.to_pandas().dt.tz_localize(None)) if zone else cells
        return local.cast(pa.timestamp("us"), safe=False)
    try:
        text = pc.fill_null(cells.cast(pa.string()), "")
    except pa.ArrowException:
        text = pa.array(["" if cell is None else str(cell) for cell in cells.to_pylist()], pa.string())
    return text.dictionary_encode() if pa.types.is_dictionary(kind) else text
