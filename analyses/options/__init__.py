"""The options that the models take. This module loads no numeric library."""

from typing import Annotated, Literal

from msgspec import Meta, field

from kaiki import Data, Flag, Options

Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Level = str | int
RowNumber = Annotated[int, Meta(ge=1)]
COLUMN = Flag(value="COL")
Columns = Annotated[tuple[str, ...], COLUMN]
Event = Annotated[tuple[Level, ...] | Level, Flag(value="LEVEL")]


class ModelOptions(Options):
    """`group`, `time` and `weights` are recognized in the table when true, and turned off when false."""

    target: Annotated[str, Flag("-y", "--target", value="COL")]
    features: Annotated[tuple[str, ...], Flag("-x", "--feature", value="COL")] = ()
    exclude: Columns = ()
    categorical: Columns = ()
    log: Columns = ()
    reference: Annotated[dict[str, Level], Flag(value="COL=LEVEL")] = field(default_factory=dict)
    intercept: bool = True
    skip_rows: Annotated[tuple[RowNumber, ...], Flag("--skip-row")] = ()
    group: Annotated[str | bool, COLUMN] = True
    time: Annotated[tuple[str, ...] | bool, COLUMN] = True
    weights: Annotated[str | bool, COLUMN] = True
    seed: Seed = 0


class ClassOptions(ModelOptions):
    positive: Event = ()
    c: Annotated[float, Meta(gt=0)] = 1.0
    standardize: bool = True
    test_size: Annotated[float, Meta(gt=0, lt=1)] | None = None


class SearchOptions(ModelOptions):
    """The options of the analysis `model`, and so of a generated report. plan/terminal.toml has their --help text."""

    model: Literal["linear", "poisson", "logistic"] | None = None
    positive: Event = ()
    curve: Columns = ()
    interact: Annotated[tuple[str, ...], Flag(value="A:B")] = ()
    """Pairs of columns, each written as A:B."""
    search: bool = True
    compare: Annotated[str | None, COLUMN] = None
    fill_gaps: Annotated[bool, Flag(off="--no-fill")] = True
    pool_levels: Annotated[bool, Flag(off="--no-pool")] = True


def wants_classes(data: Data, target: str, model: str | None, has_positive: bool) -> bool:
    """Unless the author says otherwise, a number with more than two values is modelled as a number."""
    if model:
        return model == "logistic"
    column = data.column(target)
    if has_positive or column.type != "number":
        return True
    values = data.frame[column.name]
    return not ((values > values.min()) & (values < values.max())).any()
