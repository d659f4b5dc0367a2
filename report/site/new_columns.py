"""Names the columns that a site is about to publish for the first time.

The record is the earlier site's own results, so `build` compares with its output folder, and `publish` with what is
really online.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from ..core.progress import Progress
from ..core.terminal import TerminalMessages
from .output import MANIFEST

message = TerminalMessages(__file__)


class _Column(msgspec.Struct):
    name: str
    private: str | None = None


class _Summary(msgspec.Struct):
    columns: list[_Column]


class _Results(msgspec.Struct):
    data: _Summary | None = None
    tables: dict[str, _Summary] = msgspec.field(default_factory=dict)


def name_new_columns(files: Mapping[str, bytes], earlier_site: Path) -> None:
    if not (earlier_site / MANIFEST).is_file():
        return
    for name in (name for name in files if name.startswith("results/")):
        path = earlier_site / name
        before = _shown_columns(path.read_bytes()) if path.is_file() else []
        if added := [column for column in _shown_columns(files[name]) if column not in before]:
            Progress().say(message("new_columns", slug=path.stem, names=message("comma").join(added)))


def _shown_columns(results: bytes) -> list[str]:
    # An earlier file may be damaged.
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        read = msgspec.json.decode(results, type=_Results)
        columns = [column for table in (read.data, *read.tables.values()) if table for column in table.columns]
        # In a table of counts, a level with few rows can stand for many people, and is then shown.
        return list(dict.fromkeys(column.name for column in columns if column.private in (None, "few_people")))
    return []
