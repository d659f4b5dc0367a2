"""The fields of a claim that the results of every analysis have."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Statement:
    """One thing that a page says, with its 95% interval."""

    id: str
    columns: list[str]
    """Those that it is about, the strongest first."""
    estimate: float
    ci_low: float
    ci_high: float
    clear: bool
