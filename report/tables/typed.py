"""One column after its type has been decided."""

from dataclasses import dataclass, field
from typing import Any

from ..core.data import ColumnType, Privacy, ReadingNote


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

    def has_note(self, code: str) -> bool:
        return any(note.code == code for note in self.notes)
