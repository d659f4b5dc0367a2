"""A typed table: what the reader returns and what every analysis receives."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from propcache import cached_property

from .errors import match_column
from .people import singles_out

if TYPE_CHECKING:
    import pandas as pd

ColumnType = Literal["number", "category", "date", "text"]
Privacy = Literal[
    "identifier", "free_text", "email", "phone", "name", "address", "personal_number", "birth_date", "few_people"
]


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    label: str
    """The name without its unit: 家賃 for 家賃（万円）."""
    unit: str | None = None
    private: Privacy | None = None
    """Why the values must stay out of every output. Each text column has a reason; a row number has one too."""
    ordered: bool = False
    """The levels have a natural order, such as months or age bands, and the frame's categories are in it."""
    censored: int = 0
    """How many cells gave a bound or a range, such as <0.5 or ND, in place of a number."""
    code_for: str | None = None
    """The column that names what this one gives as codes."""
    plain_order: tuple[str, ...] = ()
    """The levels in plain sorted order, where the reader put them in a natural one. A source's own order has none."""
    names_rows: bool = False
    """It gives each row the name of a place, an organization or a product. No column of a table of people does."""


@dataclass(frozen=True)
class ReadingNote:
    """One decision of the reader. `code` is a key in tables/wording.toml, and `details` fill its placeholders."""

    code: str
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Data:
    frame: pd.DataFrame
    """Numbers are float64, categories are Categorical with text levels in order, dates datetime64 and text str."""
    columns: Mapping[str, Column]
    notes: tuple[ReadingNote, ...] = ()
    """How the table was read, as far as a page may tell."""
    total_rows: tuple[int, ...] = ()
    """The positions of rows that seem to be subtotals, unless the post asks to keep totals."""
    proven_totals: tuple[int, ...] = ()
    """Those of them that their numbers or their labels prove to be totals. A model leaves these out."""
    likely_totals: tuple[int, ...] = ()
    """The others that run larger than the rest. A model keeps these, and warns."""
    people: bool = False
    """The rows are people, so no output may show one row's value: no points, no extremes and no tiny levels."""
    persons: pd.Series[int] | None = field(default=None, repr=False)
    """Where people have several rows each, a code for each row's person, with the frame's index. Never published."""
    decisions: tuple[ReadingNote, ...] = field(default=(), repr=False)
    """The reader's own record, column by column. It quotes cells, so only `notes` may be published."""

    @cached_property
    def memory(self) -> dict[object, Any]:
        """Work that the built-in analyses share. A changed table is a new object, and starts with none."""
        return {}

    def protected(self, weights: str | None = None) -> Data:
        """The table that an analysis may show. It is this one, unless the rows are people.

        A column in which under five people have a value, or differ from everyone else, is about those few: an amount
        that is 0 for all but one, or one person's tick. It is emptied, and withheld as "few_people". In a table of
        counts, `weights` names the column that says how many people each row stands for.

        What is left can still hold a small level or an extreme value. `kaiki.count_people` finds the first, and
        `shown_range` of the analyses' plotting folder stops short of the second.
        """
        if not self.people:
            return self
        if (key := ("protected", weights)) not in self.memory:
            persons = None if self.persons is None else self.persons.to_numpy()
            counts = self.frame[weights].fillna(0).to_numpy() if weights else None
            shown = [name for name, column in self.columns.items() if not column.private and name != weights]
            self.memory[key] = self._without([name for name in shown if singles_out(self.frame[name], persons, counts)])
        protected: Data | None = self.memory[key]
        return protected or self

    def _without(self, names: list[str]) -> Data | None:
        """A copy in which these columns are withheld and empty, if there are any."""
        if not names:
            return None
        frame, columns = self.frame.copy(deep=False), dict(self.columns)
        for name in names:
            empty = frame[name].iloc[:0].reindex(frame.index)
            frame[name] = empty.cat.remove_unused_categories() if columns[name].type == "category" else empty
            columns[name] = replace(columns[name], private="few_people", censored=0, plain_order=())
        columns |= {name: replace(each, code_for=None) for name, each in columns.items() if each.code_for in names}
        return replace(self, frame=frame, columns=columns)

    def column(self, name: str) -> Column:
        """The column that the user means by this name, regardless of case, width, outer spaces and unit."""
        return self.columns[name if name in self.columns else match_column(name, self.columns)]

    @property
    def name_column(self) -> str | None:
        """The column whose values a page may call the rows by."""
        return next((name for name, column in self.columns.items() if column.names_rows and not self.people), None)

    @property
    def has_hidden_cells(self) -> bool:
        """Whether the source is a workbook that holds rows, columns or sheets which were left out as hidden."""
        return any(note.code.startswith("hidden_") for note in self.decisions)

    def names(self, column_type: ColumnType) -> list[str]:
        """The columns of one type whose values may be shown."""
        return [name for name, column in self.columns.items() if column.type == column_type and not column.private]
