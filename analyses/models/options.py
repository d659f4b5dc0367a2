"""The options that every model takes."""

from typing import Annotated

from msgspec import Meta, field

from kaiki import Options

Seed = Annotated[int, Meta(ge=0, lt=2**32)]
Level = str | int


class ModelOptions(Options):
    target: str
    features: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    log: tuple[str, ...] = ()
    reference: dict[str, Level] = field(default_factory=dict)
    intercept: bool = True
    skip_rows: tuple[Annotated[int, Meta(ge=1)], ...] = ()
    seed: Seed = 0


class ClassOptions(ModelOptions):
    positive: tuple[Level, ...] | Level = ()
    c: Annotated[float, Meta(gt=0)] = 1.0
    standardize: bool = True
    test_size: Annotated[float, Meta(gt=0, lt=1)] | None = None
