"""What a model has to report about its data and its assumptions, in the form that the results hold."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Finding:
    """A fault, or something that was left out, with the columns that it concerns."""

    code: str
    columns: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class CheckRecord(Finding):
    """A check that was run, whether or not it found its fault."""

    found: bool = False
