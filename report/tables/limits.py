"""The sizes past which a table is refused."""

from ..core.errors import InputError
from ..core.terminal import TerminalMessages

message = TerminalMessages(__file__)

MAX_BYTES = 2 * 1024**3
MAX_COLUMNS = 2000
MAX_SHEET_CELLS = 50_000_000
MAX_PARQUET_CELLS = 500_000_000


def check_bytes(size: int, *, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        sizes = {"size": f"{size / 1024**3:.1f}", "limit": f"{MAX_BYTES / 1024**3:.0f}"}
        raise InputError(message("too_large_unpacked" if unpacked else "too_large", **sizes))


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(message("too_many_columns", count=f"{count:,}", limit=f"{MAX_COLUMNS:,}"))


def check_cells(count: int, limit: int) -> None:
    if count > limit:
        raise InputError(message("too_many_cells", count=f"{count:,}", limit=f"{limit:,}"))
