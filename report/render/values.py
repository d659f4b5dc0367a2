"""A value from the results as the text of a placeholder: in a number format, or by its label."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..core.errors import InputError
from ..core.messages import Translator
from ..core.terminal import TerminalMessages
from ..posts.lookup import look_up
from ..posts.meaning import is_number, side_of

message = TerminalMessages(__file__)

# A width or a precision of three digits is a slip, and one of nine would fill the memory.
HUGE_SPEC = re.compile(r"[^|]*[1-9]\d\d[^|]*")
LABEL = "label"
ABSOLUTE = re.compile(r"abs *(.*)")
BY_SIGN = re.compile(r"sign +([^|]*)\|([^|]*)(?:\|([^|]*))?")
LEVEL_KEYS = ("level", "levels", "reference", "references")
CLASS_KEYS = ("class", "classes", "positive", "negative", "event")


def plain_spec(spec: str) -> str:
    """The format that shows the number itself, with its sign."""
    absolute = ABSOLUTE.fullmatch(spec)
    return absolute[1] if absolute else "" if spec == LABEL or BY_SIGN.fullmatch(spec) else spec


def format_value(value: Any, spec: str, t: Translator, key: str = "") -> str:
    """`key` is the value's name, which tells a ratio from a difference."""
    words, absolute = BY_SIGN.fullmatch(spec), ABSOLUTE.fullmatch(spec)
    if words or absolute:
        if value is None:
            return t.format(None)
        if not is_number(value):
            raise InputError(message("bad_format", spec=spec))
        if words:
            above, below, neither = words.groups(words[1])
            return (neither, above, below)[side_of(value, key)].strip()
        value, spec = abs(value), plain_spec(spec)
    if not HUGE_SPEC.fullmatch(spec) and not spec.startswith("sign"):
        with suppress(ValueError, OverflowError):
            return t.format(value, spec)
    raise InputError(message("bad_format", spec=spec))


def label_value(values: Mapping[str, Any], name: str, path: Sequence[str], t: Translator) -> str:
    """The column, level or unit at this path, or a list of them, in the words that post.toml gives it."""
    value = look_up(values, name, path)
    columns = _columns_meant(values, name, path, t)
    if path[-1] == "unit" and columns:
        return t.words(columns[0]).unit
    is_level = any(key in (*LEVEL_KEYS, *CLASS_KEYS) for key in path[-2:])

    def label(item: Any) -> Any:
        if isinstance(item, list):
            return [label(member) for member in item]
        level = f"{item:.15g}" if isinstance(item, float) else str(item)
        if level in t.columns and not is_level:
            return t.label(level)
        labelled = (t.level(column, level) for column in columns or t.columns if level in t.words(column).levels)
        return next(labelled, item)

    return t.format(label(value))


def _columns_meant(values: Mapping[str, Any], name: str, path: Sequence[str], t: Translator) -> list[str]:
    """The columns that a level or a unit at this path may belong to, the likeliest first."""
    target = values.get("target")
    candidates = [target] if any(key in CLASS_KEYS for key in path[-2:]) else []
    for key in ("column", "name"):
        with suppress(InputError):
            candidates.append(look_up(values, name, [*path[:-1], key]))
    candidates += [*reversed(path), target]
    return [column for column in candidates if isinstance(column, str) and column in t.columns]
