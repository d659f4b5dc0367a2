"""The options that the models take. This module loads no numeric library."""

from typing import Annotated, Literal

from msgspec import Meta, field

from kaiki import Options

Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Level = str | int


class ModelOptions(Options):
    """`group`, `time` and `weights` are recognized in the table when true, and turned off when false."""

    target: str
    features: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    log: tuple[str, ...] = ()
    reference: dict[str, Level] = field(default_factory=dict)
    intercept: bool = True
    skip_rows: tuple[Annotated[int, Meta(ge=1)], ...] = ()
    group: str | bool = True
    time: tuple[str, ...] | bool = True
    weights: str | bool = True
    seed: Seed = 0


class ClassOptions(ModelOptions):
    positive: tuple[Level, ...] | Level = ()
    c: Annotated[float, Meta(gt=0)] = 1.0
    standardize: bool = True
    test_size: Annotated[float, Meta(gt=0, lt=1)] | None = None


class SearchOptions(ModelOptions):
    """The options of the analysis `model`."""

    model: Literal["linear", "poisson", "logistic"] | None = None
    positive: tuple[Level, ...] | Level = ()
    curve: tuple[str, ...] = ()
    interact: tuple[str, ...] = ()
    """Pairs of columns, each written as A:B."""
    search: bool = True
    compare: str | None = None
    fill_gaps: bool = True
    pool_levels: bool = True
