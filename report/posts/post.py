"""A post before it is rendered: its settings, its words, its table and its analyses."""

import functools
import importlib.metadata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.errors import InputError, errors_at, names_column, suggest
from ..core.messages import ColumnWords, Language, Translator
from ..core.terminal import TerminalMessages
from .context import BuildContext
from .post_table import PostTable
from .registry import Analysis
from .results import FORMAT, summarize
from .runs import Run
from .settings import ColumnSettings, PostSettings

DATA = "data"
OPTIONS_FROM = "options_from"
LIBRARIES = ("kaiki", "numpy", "scipy", "pandas", "scikit-learn", "matplotlib")
message = TerminalMessages(__file__)


@dataclass
class Post:
    slug: str
    settings: PostSettings
    texts: dict[Language, str]
    table: PostTable | None
    context: BuildContext
    folder: Path | None = None
    command: str = ""
    """For a one-off report, the command that makes it again."""

    def where(self, file: str) -> str:
        return f"posts/{self.slug}/{file}" if self.folder else ""

    @cached_property
    def runs(self) -> dict[str, Run]:
        made: dict[str, Run] = {}
        return {name: self._run(name, made) for name in self.settings.analyses}

    def add_analysis(self, name: str, table: dict[str, Any]) -> Run:
        """Add an analysis to a generated post, as a table of [analyses] in post.toml would."""
        runs = self.runs
        self.settings.analyses[name] = table
        return self._run(name, runs)

    def _run(self, name: str, made: dict[str, Run], waiting: tuple[str, ...] = ()) -> Run:
        """Make a run and put it in `made`. `waiting` names those that take their options from it."""
        if name in made:
            return made[name]
        where, options = self.where("post.toml"), dict(self.settings.analyses[name])
        source = options.pop(OPTIONS_FROM, None)
        with errors_at(f"{where}: analyses.{name}"):
            analysis = self._find_analysis(name, options.pop("use", None))
            if source is not None and str(source) not in self.settings.analyses:
                hint = suggest(str(source), self.settings.analyses)
                raise InputError(message("unknown_options_source", name=source, hint=hint))
            if source in (*waiting, name):
                raise InputError(message("options_circle", names=" -> ".join([*waiting, name, source])))
        options_from = None if source is None else self._run(str(source), made, (*waiting, name))
        made[name] = Run(name, analysis, options, self.table, self.context, where, options_from)
        return made[name]

    def _find_analysis(self, name: str, use: object) -> Analysis:
        if name == DATA or not name.replace("-", "_").isidentifier():
            raise InputError(message("bad_run_name"))
        if use is not None:
            return self.context.registry.find(str(use))
        try:
            return self.context.registry.find(name)
        except InputError as error:
            raise InputError(message("unknown_analysis_or_own_name", cause=error)) from None

    @property
    def inputs(self) -> list[str | None]:
        """The cache keys of everything that the numbers depend on."""
        return [self.table.key if self.table else None, *(run.key for run in self.runs.values())]

    @property
    def steps(self) -> int:
        return 1 + len(self.runs) + len(self.texts)

    @cached_property
    def summary(self) -> dict[str, Any] | None:
        if (table := self.table) is None:
            return None
        described = self.context.cache.fetch(table.key, "summary", dict[str, Any], lambda: summarize(table.data))
        return {"file": table.name, "sha256": table.sha256, **described}

    @property
    def published_column_settings(self) -> dict[str, ColumnSettings]:
        """The [columns] of post.toml, without those that are hidden or that prepare.py drops."""
        if self.table is None or self.summary is None:
            return {}
        remaining = [column["name"] for column in self.summary["columns"]]
        return {name: settings for name, settings in self.table.columns.items() if names_column(name, remaining)}

    def translator(self, language: Language) -> Translator:
        """A translator that knows the labels of the columns, levels and units, and has no sentences."""
        if (table := self.table) is None:
            return Translator(language)
        kind = dict[str, ColumnWords]
        words = self.context.cache.fetch(table.key, f"words/{language}", kind, lambda: table.words(language))
        return Translator(language, columns=words)

    @cached_property
    def results(self) -> dict[str, Any]:
        runs, data, analyses = self.runs, self.summary, {}
        self.context.progress.advance()
        for name, run in runs.items():
            analyses[name] = run.outcome.values
            self.context.progress.advance()
        options = {name: {"use": run.analysis.name, **run.outcome.options} for name, run in runs.items()}
        return {"format": FORMAT, DATA: data, "analyses": analyses, "options": options, "versions": versions()}


@functools.cache
def versions() -> dict[str, str]:
    return {name: importlib.metadata.version(name) for name in LIBRARIES}
