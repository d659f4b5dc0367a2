"""The options that the models take. This module loads no numeric library."""

import re
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, field

from kaiki import Data, Flag, Options

# Under these headings, single digits are the codes of kinds, and their mean says nothing.
NOMINAL = re.compile(
    r"(?i)status|outcome|event|cause|type|category|choice|mode|species|転帰|状態|ステータス|.*(?:種別|種類|区分)"
)


class FamilyEntry(NamedTuple):
    """What the options and the plan need to know of a family."""

    response: Literal["number", "classes", "trials", "steps", "duration"]
    straight: str
    """The family of the straight line that it is compared with."""
    textbook: str | None
    """The analysis that fits that line, if any does."""


FAMILIES = {
    "linear": FamilyEntry("number", "linear", "ols"),
    "poisson": FamilyEntry("number", "linear", "ols"),
    "logistic": FamilyEntry("classes", "logistic", "logistic"),
    "binomial": FamilyEntry("trials", "binomial", None),
    "ordinal": FamilyEntry("steps", "ordinal", None),
    "duration": FamilyEntry("duration", "duration", None),
}
"""Every family, by its value of the option `model`, which is also the name of its file in models/families/."""

Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Level = str | int
RowNumber = Annotated[int, Meta(ge=1)]
StepSize = Annotated[float, Meta(gt=0, lt=1e100)]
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
    step: Annotated[dict[str, StepSize], Flag(value="COL=SIZE")] = field(default_factory=dict)
    """The change in a number that its comparison is for, in the column's own units."""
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

    model: Literal[tuple(FAMILIES)] | None = None  # type: ignore[valid-type]
    positive: Event = ()
    exposure: Annotated[str | bool, COLUMN] = True
    event: Annotated[str | bool, COLUMN] = True
    sampling_weights: Annotated[str | bool, COLUMN] = True
    """These three are recognized in the table when true, and turned off when false."""
    per_resident: bool = True
    curve: Columns = ()
    interact: Annotated[tuple[str, ...], Flag(value="A:B")] = ()
    """Pairs of columns, each written as A:B."""
    search: bool = True
    compare: Annotated[str | bool | None, COLUMN] = None
    """Without it, an experiment's treatment is recognized in the table. False turns that off."""
    fill_gaps: Annotated[bool, Flag(off="--no-fill")] = True
    pool_levels: Annotated[bool, Flag(off="--no-pool")] = True
    horizon: Annotated[int, Meta(ge=1)] | StepSize | None = None
    """The periods to forecast, or the time by which a duration's event is counted."""


def family_name(data: Data, target: str, model: str | None, has_positive: bool) -> str:
    """The family that the author asks for. By default it is linear for an amount with more than two values."""
    if model:
        return model
    column = data.column(target)
    if has_positive or column.type != "number":
        return "logistic"
    values = data.frame[column.name]
    if NOMINAL.fullmatch(column.name) and values.dropna().isin(range(10)).all():
        return "logistic"
    return "linear" if ((values > values.min()) & (values < values.max())).any() else "logistic"
