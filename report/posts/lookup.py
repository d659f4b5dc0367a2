"""Following a placeholder's path, such as fit.comparisons["ward"]["Nerima"].estimate, into the results."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.errors import NAMES_LISTED, InputError, closed_fold, suggest
from ..core.terminal import TerminalMessages

SEGMENT = re.compile(
    r"""\[\s*(?:"(?P<double>(?:\\.|[^"\\])*)"|'(?P<single>[^']*)'|(?P<position>\d+))\s*\]|\.?(?P<bare>[^.\[\]]+)"""
)
# A name picks the items of a list that have it under the first of these keys.
NAMING_KEYS = ("id", "term", "name", "code", "column", "class", "level", "part", "kind")
message = TerminalMessages(__file__)
_folded = functools.lru_cache(maxsize=4096)(closed_fold)

Record = Mapping[str, Any]


class Unquoted(str):
    """A number without quotation marks. Among a column's levels it is a position, even if a level is called so."""


@dataclass(frozen=True)
class Step:
    """One move along a path: to `value`, which `holder` has under `key`."""

    holder: Record | list[Any]
    key: str
    value: Any


def split_path(path: str) -> list[str]:
    matches = list(SEGMENT.finditer(path))
    if not matches or "".join(match[0] for match in matches) != path:
        raise InputError(message("bad_path", path=path))
    return [_segment(match) for match in matches]


def _segment(match: re.Match[str]) -> str:
    text = match[match.lastgroup or 0]
    if match.lastgroup == "double":
        return re.sub(r'\\(["\\])', r"\1", text)
    return Unquoted(text) if match.lastgroup != "single" and text.isdecimal() else text


def join_path(name: str, segments: Iterable[str]) -> str:
    """The path as an author would type it."""

    def written(segment: str) -> str:
        if isinstance(segment, Unquoted):
            return f"[{segment}]"
        return f".{segment}" if segment.isascii() and segment.isidentifier() else bracketed(segment)

    return name + "".join(map(written, segments))


def bracketed(name: str) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", name)
    return f'["{escaped}"]'


def look_up(root: Record, name: str, segments: Sequence[str]) -> Any:
    return trace_value(root, name, segments)[-1].value


def trace_value(root: Record, name: str, segments: Sequence[str]) -> list[Step]:
    """As `trace`, for a path that has to end at something that a sentence can hold."""
    steps = trace(root, name, segments)
    value = steps[-1].value if steps else root
    if isinstance(value, Mapping) or _holds_records(value):
        names = ", ".join((_names_in(value) or ["0"])[:NAMES_LISTED])
        raise InputError(message("several_values", path=join_path(name, segments), names=names))
    return steps


def trace(root: Record, name: str, segments: Sequence[str]) -> list[Step]:
    """Every move along the path. The holder of an item is its whole list, however many names narrowed that down."""
    steps: list[Step] = []
    done = 0
    while done < len(segments):
        # A column's own name may hold dots, as Solar.R does.
        for end in range(len(segments), done, -1):
            key = segments[done] if end == done + 1 else ".".join(segments[done:end])
            if step := _step(root, steps, key):
                break
        else:
            hint = suggest(key, _names_in(steps[-1].value if steps else root))
            raise InputError(message("no_value", path=join_path(name, segments[:done]), name=key, hint=hint))
        steps.append(step)
        done = end
    return steps


def _step(root: Record, steps: Sequence[Step], key: str) -> Step | None:
    value = steps[-1].value if steps else root
    if isinstance(value, Mapping) and (found := _spellings(key, value)):
        return Step(value, found[0], value[found[0]])
    source = steps[-1].holder if steps else None
    if isinstance(value, Mapping) and isinstance(source, list):
        # A column's only level answers to its name, as it will when the column has more.
        return Step(source, key, value) if _pick([value], key) else None
    if not isinstance(value, list):
        return None
    holder = source if isinstance(source, list) and _holds_records(source) else value
    if _holds_records(value) and (picked := _pick(value, key)):
        return Step(holder, key, picked[0] if len(picked) == 1 else picked)
    is_position = isinstance(key, Unquoted) if _holds_records(value) else key.isdecimal()
    return Step(holder, key, value[int(key)]) if is_position and int(key) < len(value) else None


def _pick(records: Sequence[Record], name: str) -> list[Record]:
    for key in NAMING_KEYS:
        if isinstance(name, Unquoted) and key in ("id", "level"):
            continue
        if found := _spellings(name, _names_under(key, records)):
            return [record for record in records if record.get(key) is not None and str(record[key]) == found[0]]
    return [] if isinstance(name, Unquoted) else _claim_about(records, name)


def _claim_about(records: Sequence[Record], name: str) -> list[Record]:
    """The claim that has this column among its own, or the interaction of these two in the other order."""
    claims = [record for record in records if "id" in record and isinstance(record.get("columns"), list)]
    about = [claim for claim in claims if _spellings(name, [*claim["columns"], ":".join(claim["columns"][::-1])])]
    # A column's own set comes before any interaction that it is part of.
    return sorted(about, key=lambda claim: claim["id"] not in claim["columns"])[:1]


def _holds_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, Mapping) for item in value)


def _names_under(key: str, records: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(str(record[key]) for record in records if record.get(key) is not None))


def _names_in(value: Any) -> list[str]:
    """The names that would tell its parts apart."""
    if isinstance(value, Mapping):
        return list(value)
    options = (_names_under(key, value) for key in NAMING_KEYS if _holds_records(value))
    return next((names for names in options if len(names) >= min(len(value), 2)), [])


def _spellings(name: str, known: Iterable[str]) -> list[str]:
    """The one known name that is meant, in a list, or an empty list."""
    names = list(known)
    matches = [name] if name in names else [other for other in names if _folded(other) == _folded(name)]
    return matches if len(matches) == 1 else []
