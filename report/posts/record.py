"""The record beside a post: what each placeholder in its prose meant and said when it was last accepted."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import msgspec
import tomli_w

from ..core.errors import InputError
from ..core.terminal import TerminalMessages
from ..core.toml_files import load_settings
from .meaning import Facts, is_number
from .settings import RECORD

HEADING = "# What this post's placeholders last said. Kaiki writes it, and `kaiki review` reads it. Commit it.\n"
# More would differ from one computer to another.
DIGITS_KEPT = 10
SIGNS = ("sign", "direction")
message = TerminalMessages(__file__)


class Reading(msgspec.Struct, frozen=True, omit_defaults=True):
    """A placeholder's value, and the facts that an author's words may rest on."""

    value: Any = ""
    facts: Facts = msgspec.field(default_factory=dict)


class Change(msgspec.Struct, frozen=True):
    fact: str
    before: Any
    after: Any


class Statement(msgspec.Struct, frozen=True):
    """One placeholder in an author's prose."""

    path: str
    spec: str
    where: str
    """The file and the line."""
    now: Reading
    recorded: Reading | None

    @property
    def changes(self) -> list[Change]:
        """Those that may have made the words around it false. A plain change of size is none."""
        if self.recorded is None:
            return []
        before, after = self.recorded.facts, self.now.facts
        changes = (Change(fact, before.get(fact), after.get(fact)) for fact in {**before, **after})
        return [change for change in changes if _matters(change)]


class _Record(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1] = 1
    placeholders: dict[str, Reading] = msgspec.field(default_factory=dict)


def make_reading(value: Any, facts: Facts) -> Reading:
    def kept(item: Any) -> Any:
        if isinstance(item, list):
            return [kept(member) for member in item]
        return float(f"{item:.{DIGITS_KEPT}g}") if isinstance(item, float) else "" if item is None else item

    return Reading(kept(value), facts)


def read_record(folder: Path | None, where: str) -> dict[str, Reading]:
    if folder is None or not (folder / RECORD).is_file():
        return {}
    try:
        return load_settings(folder / RECORD, _Record, where).placeholders
    except InputError as error:
        raise InputError(f"{error}\n{message('damaged_record')}") from None


def record_of(statements: Iterable[Statement]) -> bytes | None:
    """The file that accepts these statements, or None if there are none."""
    readings = {statement.path: msgspec.to_builtins(statement.now) for statement in statements}
    record = {"format": 1, "placeholders": dict(sorted(readings.items()))}
    return (HEADING + tomli_w.dumps(record)).encode() if readings else None


def _matters(change: Change) -> bool:
    before, after = change.before, change.after
    if change.fact in SIGNS:
        return is_number(before) and is_number(after) and before * after < 0
    if change.fact == "rank" and _is_rank(before) and _is_rank(after):
        # Words count from the nearer end, so the cheapest stays the cheapest when a dearer level is added.
        return all(old != new for old, new in zip(before, after, strict=True) if old == min(before))
    return bool(before != after)


def _is_rank(fact: object) -> bool:
    return isinstance(fact, list) and len(fact) == 2 and all(map(is_number, fact))
