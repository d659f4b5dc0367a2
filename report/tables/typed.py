"""One column after its type has been decided."""

from dataclasses import dataclass, field
from typing import Any

from ..core.data import ColumnType, Privacy, ReadingNote
from .arrays import Integers, Mask


@dataclass
class TypedColumn:
    type: ColumnType
    values: Any
    """A NumPy or pandas array."""
    private: Privacy | None = None
    unit: str | None = None
    notes: list[ReadingNote] = field(default_factory=list)
    ordered: bool = False
    plain_order: tuple[str, ...] = ()
    censored: int = 0
    cleared: dict[str, Integers] = field(default_factory=dict)
    """The rows of each number that was taken as a code for no answer."""
    aggregates: Mask | None = None
    """The rows that name a group of the countries in the other rows."""

    def has_note(self, code: str) -> bool:
        return any(note.code == code for note in self.notes)
