import pytest

from kaiki.core.messages import Translator
from kaiki.core.reading_options import ColumnOptions, ReadOptions
from kaiki.tables import describe_note, read_table


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or a path, and checks on the way that each note can be worded in both languages."""

    def read_source(source, saved_as="utf-8", columns=None, **options):
        if isinstance(source, str | bytes):
            content = source.encode(saved_as) if isinstance(source, str) else source
            source = tmp_path / "table.csv"
            source.write_bytes(content)
        chosen = {name: ColumnOptions(**keys) for name, keys in (columns or {}).items()}
        data = read_table(source, ReadOptions(**options), chosen)
        for note in data.notes:
            assert all(describe_note(note, Translator(language)) for language in ("ja", "en"))
        return data

    return read_source


@pytest.fixture
def values():
    """A table as lists by name, with None for what is missing."""
    return lambda data: {
        name: column.astype(object).where(column.notna(), None).tolist() for name, column in data.frame.items()
    }


@pytest.fixture
def notes():
    """The details of a table's notes, by code."""
    return lambda data: {note.code: note.details for note in data.notes}


@pytest.fixture
def column(read):
    """Reads cells as the column v, beside a plain one."""

    def read_cells(cells, name="v", separator=",", options=None, **column_options):
        rows = "".join(f'{index * 7 % 5}{separator}"{cell}"\n' for index, cell in enumerate(cells))
        return read(f"w{separator}{name}\n{rows}", columns={name: column_options}, **options or {})

    return read_cells
