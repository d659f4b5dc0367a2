"""A post's table: read on first need, prepared, cleared of hidden columns, and labelled for each language."""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from propcache import cached_property

from ..core.data import Data
from ..core.errors import InputError, errors_at, match_column, match_name, names_column
from ..core.messages import ColumnWords, Language
from ..core.progress import Progress
from ..core.reading_options import ReadOptions
from ..core.terminal import TerminalMessages
from .fingerprints import digest, digest_file, digest_files, files_in
from .settings import DATA, RECORD, TABLES, ColumnSettings, DataSettings, Localized, localize
from .user_code import import_fresh, located_in, own_pyplot_figures

if TYPE_CHECKING:
    import pandas as pd

NOT_INPUTS = ("post.toml", RECORD)
message = TerminalMessages(__file__)


def as_stored(path: Path) -> Path:
    """The file's path as the disk spells it. A name from a Mac may be decomposed, and on Linux that is another name."""
    spellings = [path.parent / unicodedata.normalize(form, path.name) for form in ("NFC", "NFD")]
    return next((spelling for spelling in [path, *spellings] if spelling.exists()), path)


@dataclass
class PostTable:
    source: Path | pd.DataFrame
    options: ReadOptions
    columns: dict[str, ColumnSettings]
    progress: Progress
    folder: Path | None = None
    """The post's folder, if it has one."""
    where: str = ""
    hide: Sequence[str] = ()
    alias: str = DATA
    """What the post's analyses call it."""
    others_hide: Sequence[str] | None = None
    """What the post's other tables hide, and so this one too. None if it is the only table."""
    hidden: list[str] = field(default_factory=list, init=False)
    """The exact names of the columns in `hide`, once the table is read."""
    known: list[str] = field(default_factory=list, init=False)
    """Every column that post.toml may name, once the table is read."""
    _settings_by_name: dict[str, ColumnSettings] = field(default_factory=dict, init=False)
    _words: dict[Language, dict[str, ColumnWords]] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str | None:
        """The file's name. A Mac may spell が as two characters, and this is the usual spelling."""
        return unicodedata.normalize("NFC", self.source.name) if isinstance(self.source, Path) else None

    @property
    def settings(self) -> DataSettings | None:
        """Its part of post.toml. A generated post has none."""
        return self.options if isinstance(self.options, DataSettings) else None

    @property
    def section(self) -> str:
        return DATA if self.alias == DATA else f"{TABLES}.{self.alias}"

    @cached_property
    def sha256(self) -> str | None:
        return digest_file(self.source) if isinstance(self.source, Path) else None

    @property
    def preparation(self) -> Path | None:
        name = "prepare.py" if self.alias == DATA else f"prepare_{self.alias}.py"
        return self.folder / name if self.folder and (self.folder / name).is_file() else None

    @cached_property
    def key(self) -> str:
        if self.folder is None:
            return ""
        # prepare.py may read any of its neighbours.
        inputs = [path for path in files_in(self.folder) if path.suffix != ".md" and path.name not in NOT_INPUTS]
        prepared = self.preparation and digest_files(self.folder, inputs)
        settings = (self.alias, self.options, self.columns, self.hide, self.others_hide)
        return digest(self.name, self.sha256, settings, prepared)

    @cached_property
    def data(self) -> Data:
        self.progress.working(message("reading_file", file=self.name) if self.name else message("reading_frame"))
        from ..tables import drop_columns, read_table, terminal_notes

        with errors_at(self.where):
            as_read = read_table(self.source, self.options, self.columns)
        data = self._prepared(as_read, self.preparation) if self.preparation else as_read
        known = self.known = list({**as_read.columns, **data.columns})
        # With several tables, a column may be another's. The post checks that some table has it.
        own = {
            name: each for name, each in self.columns.items() if self.others_hide is None or names_column(name, known)
        }
        with errors_at(self._place("columns")):
            self._settings_by_name = {match_column(name, known): column for name, column in own.items()}
        with errors_at(self._place(f"{self.section}.hide")):
            self.hidden = [match_column(name, known) for name in self.hide]
            self.hidden += [
                name for name in known if any(names_column(other, [name]) for other in self.others_hide or ())
            ]
            if data.columns.keys() <= set(self.hidden):
                raise InputError(message("every_column_hidden"))
        if to_drop := [name for name in data.columns if name in self.hidden]:
            data = drop_columns(data, to_drop)
        if notes := terminal_notes(data):
            heading = [f"{self.where}/{self.name}:"] if self.where else []
            self.progress.say("\n".join([*heading, *(f"  {note}" for note in notes)]))
        return data

    def words(self, language: Language) -> dict[str, ColumnWords]:
        """What the language calls each column."""
        if language not in self._words:
            self._words[language] = self._make_words(language)
        return self._words[language]

    def _make_words(self, language: Language) -> dict[str, ColumnWords]:
        from ..tables import english_names

        words = {}
        for name, column in self.data.columns.items():
            settings = self._settings_by_name.get(name, ColumnSettings())
            label = localize(settings.label, language, column.label)
            levels = self._level_labels.get(name, {})
            is_translated = language == "en" and column.type == "category" and not column.private
            known = english_names(list(self.data.frame[name].cat.categories)) if is_translated else {}
            words[name] = ColumnWords(
                label=label,
                short=localize(settings.short, language, label),
                unit=localize(settings.unit, language, column.unit or ""),
                description=localize(settings.description, language),
                levels=known | {key: localize(text, language, known.get(key, key)) for key, text in levels.items()},
                more=localize(settings.more, language),
                less=localize(settings.less, language),
            )
        return words

    def _place(self, key: str) -> str:
        return f"{self.where}/post.toml: {key}" if self.where else ""

    def _prepared(self, data: Data, path: Path) -> Data:
        from ..tables import retype

        with located_in(path.parent, self.where), own_pyplot_figures():
            prepare = getattr(import_fresh(path), "prepare", None)
            frame = prepare(data.frame.copy()) if callable(prepare) else None
        if not isinstance(frame, sys.modules["pandas"].DataFrame):
            raise InputError(message("prepare_needs_function", file=f"{self.where}/{path.name}"))
        with errors_at(f"{self.where}/{path.name}"):
            return retype(data, frame, self.columns)

    @cached_property
    def _level_labels(self) -> dict[str, dict[str, Localized]]:
        """For each column, the author's labels by the exact name of the level."""
        shown = [name for name, column in self.data.columns.items() if not column.private]
        labelled = {name: settings.levels for name, settings in self._settings_by_name.items() if settings.levels}
        return {name: self._match_levels(name, labelled[name]) for name in shown if name in labelled}

    def _match_levels(self, name: str, labels: dict[str, Localized]) -> dict[str, Localized]:
        present = self.data.frame[name].dropna().unique()
        known = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in present]
        matched = {}
        for level, label in labels.items():
            try:
                matched[match_name(level, known, "level")] = label
            except InputError as error:
                # The level may be back in next month's table.
                self.progress.say(f"{self._place(f'columns.{name}.levels')}: {message('unused_label', cause=error)}")
        return matched


@contextmanager
def explaining_hidden_columns(table: PostTable | None, options: Mapping[str, object]) -> Iterator[None]:
    """When an option names a hidden column, say so. An analysis would only say that there is no such column."""
    try:
        yield
    except InputError as error:
        for option, value in options.items():
            for name in value if isinstance(value, list | tuple | Mapping) else [value]:
                if table and names_column(str(name), table.hidden):
                    raise InputError(message("hidden_column_used", column=name, option=option)) from error
        raise
