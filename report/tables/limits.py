"""The sizes past which a table is refused."""

from ..core.errors import InputError

MAX_BYTES = 2 * 1024**3
MAX_COLUMNS = 2000
MAX_SHEET_CELLS = 50_000_000
MAX_PARQUET_CELLS = 500_000_000


def check_bytes(size: int, subject: str) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{subject} {size / 1024**3:.1f} GB, and the limit is {MAX_BYTES / 1024**3:.0f} GB. "
            "Keep only the rows and columns that you need."
        )


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"It has {count:,} columns, and the limit is {MAX_COLUMNS:,}. Keep only those that you need.")


def check_cells(count: int, limit: int) -> None:
    if count > limit:
        raise InputError(
            f"It spans {count:,} cells, and the limit is {limit:,}. Keep only the rows and columns that you need."
        )
