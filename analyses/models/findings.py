"""What a model has to report about its data and its assumptions."""

from dataclasses import dataclass, field
from typing import Any

# Each check may raise a false alarm this often. Together with its size threshold, that keeps alarms rare.
ALPHA = 0.005


@dataclass(frozen=True)
class Finding:
    code: str
    columns: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Check(Finding):
    """A check that was run, whether or not it found its fault."""

    found: bool = False
