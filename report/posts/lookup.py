"""Following a placeholder's path, such as fit.terms.RM.estimate, into the results."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from ..core.errors import NAMES_LISTED, InputError, fold, suggest
from ..core.terminal import TerminalMessages

SEGMENT = re.compile(r"""\[\s*"([^"]*)"\s*\]|\[\s*'([^']*)'\s*\]|\[\s*(\d+)\s*\]|\.?([^.\[\]]+)""")
# An item of a list is picked by the first of these that tells the items apart.
NAMING_KEYS = ("term", "name", "code", "column", "class")
message = TerminalMessages(__file__)


def split_path(path: str) -> list[str]:
    matches = list(SEGMENT.finditer(path))
    if not matches or "".join(match[0] for match in matches) != path:
        raise InputError(message("bad_path", path=path))
    return [match[match.lastindex or 0] for match in matches]


def look_up(root: Any, name: str, segments: Sequence[str]) -> Any:
    value, rest, walked = root, list(segments), name
    while rest:
        children = _children(value)
        # A column's own name may hold dots, as Solar.R does.
        keys = ((count, _find(children, ".".join(rest[:count]))) for count in range(len(rest), 0, -1))
        count, key = next((pair for pair in keys if pair[1] is not None), (0, None))
        if key is not None:
            value = children[key]
        elif isinstance(value, list) and rest[0].isdecimal() and int(rest[0]) < len(value):
            count, key, value = 1, rest[0], value[int(rest[0])]
        else:
            raise InputError(message("no_value", path=walked, name=rest[0], hint=suggest(rest[0], children)))
        rest, walked = rest[count:], f"{walked}.{key}"
    if isinstance(value, Mapping) or (isinstance(value, list) and any(isinstance(item, Mapping) for item in value)):
        names = list(_children(value)) or ["0"]
        raise InputError(message("several_values", path=walked, names=", ".join(names[:NAMES_LISTED])))
    return value


def _children(value: Any) -> Mapping[str, Any]:
    if isinstance(value, Mapping):
        return value
    if not isinstance(value, list) or not all(isinstance(item, Mapping) for item in value):
        return {}
    for key in NAMING_KEYS:
        names = [item.get(key) for item in value]
        if None not in names and (len(set(names)) > 1 or len(value) == 1):
            groups = {name: [item for item in value if item[key] == name] for name in names}
            return {str(name): items[0] if len(items) == 1 else items for name, items in groups.items()}
    return {}


def _find(children: Mapping[str, Any], name: str) -> str | None:
    matches = [name] if name in children else [key for key in children if fold(key) == fold(name)]
    return matches[0] if len(matches) == 1 else None
