"""A post's table: read on first need, prepared, and labelled for each language."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.data import Data
from ..core.errors import InputError, match_column, match_name
from ..core.messages import ColumnWords, Language, Translator
from ..core.progress import Progress
from ..core.reading_options import ReadOptions
from .fingerprints import digest, digest_file, digest_files, files_in
from .settings import ColumnSettings, localize
from .user_code import import_fresh, located_in, own_pyplot_figures

if TYPE_CHECKING:
    import pandas as pd

PREPARE = "prepare.py"


@dataclass
class PostTable:
    source: Path | pd.DataFrame
    options: ReadOptions
    columns: dict[str, ColumnSettings]
    progress: Progress
    folder: Path | None = None
    """The post's folder, if it has one."""
    where: str = ""
    language: Language = "en"
    """Of the notes in the terminal."""
    _settings_by_name: dict[str, ColumnSettings] = field(default_factory=dict)

    @property
    def name(self) -> str | None:
        return self.source.name if isinstance(self.source, Path) else None

    @cached_property
    def sha256(self) -> str | None:
        return digest_file(self.source) if isinstance(self.source, Path) else None

    @property
    def preparation(self) -> Path | None:
        return self.folder / PREPARE if self.folder and (self.folder / PREPARE).is_file() else None

    @cached_property
    def key(self) -> str:
        if self.folder is None:
            return ""
        # prepare.py may read any of its neighbours.
        inputs = [path for path in files_in(self.folder) if path.suffix != ".md" and path.name != "post.toml"]
        prepared = self.preparation and digest_files(self.folder, inputs)
        return digest(self.name, self.sha256, self.options, self.columns, prepared)

    @cached_property
    def data(self) -> Data:
        self.progress.working(f"Reading {self.name or 'the table'}")
        from ..tables import describe_note, read_table

        try:
            as_read = read_table(self.source, self.options, self.columns)
        except InputError as error:
            raise InputError(f"{self.where}: {error}" if self.where else str(error)) from error
        data = self._prepared(as_read, self.preparation) if self.preparation else as_read
        for name, settings in self.columns.items():
            try:
                exact = match_column(name, {**as_read.columns, **data.columns})
                self._settings_by_name[exact] = settings
            except InputError as error:
                raise InputError(f"{self.where}/post.toml: columns: {error}" if self.where else str(error)) from None
        for note in data.notes:
            self.progress.say(f"  {describe_note(note, Translator(self.language))}")
        return data

    def _prepared(self, data: Data, path: Path) -> Data:
        from ..tables import retype

        with located_in(path.parent, self.where), own_pyplot_figures():
            prepare = getattr(import_fresh(path), "prepare", None)
            frame = prepare(data.frame.copy()) if callable(prepare) else None
        if not isinstance(frame, sys.modules["pandas"].DataFrame):
            raise InputError(f"{self.where}/{PREPARE} needs a function prepare(frame) that returns a DataFrame.")
        try:
            return retype(data, frame, self.columns)
        except InputError as error:
            raise InputError(f"{self.where}/{PREPARE}: {error}") from error

    def words(self, language: Language) -> dict[str, ColumnWords]:
        words = {}
        for name, column in self.data.columns.items():
            settings = self._settings_by_name.get(name, ColumnSettings())
            label = localize(settings.label, language, column.label)
            words[name] = ColumnWords(
                label=label,
                short=localize(settings.short, language, label),
                unit=localize(settings.unit, language, column.unit or ""),
                description=localize(settings.description, language),
                levels=self._level_words(name, settings, language),
            )
        return words

    def _level_words(self, name: str, settings: ColumnSettings, language: Language) -> dict[str, str]:
        if not settings.levels or self.data.columns[name].private:
            return {}
        present = self.data.frame[name].dropna().unique()
        known = [f"{value:.15g}" if isinstance(value, float) else str(value) for value in present]
        try:
            exact = {match_name(level, known, "level"): text for level, text in settings.levels.items()}
        except InputError as error:
            raise InputError(f"{self.where}/post.toml: columns.{name}.levels: {error}") from None
        return {level: localize(text, language, level) for level, text in exact.items()}
