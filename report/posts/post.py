"""A post before it is rendered: its settings, its words, its tables and its analyses."""

import functools
import importlib.metadata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from propcache import cached_property

from ..core.errors import InputError, errors_at, match_column, names_column, suggest
from ..core.messages import ColumnWords, Language, Translator
from ..core.terminal import TerminalMessages
from .context import BuildContext
from .post_table import PostTable
from .registry import Analysis
from .results import FORMAT, summarize
from .runs import Run
from .settings import DATA, TABLES, ColumnSettings, PostSettings

OPTIONS_FROM, RESULTS_FROM, TABLE = "options_from", "results_from", "table"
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
    further_tables: dict[str, PostTable] = field(default_factory=dict)
    """Those of [tables] in post.toml. `table` is that of [data]."""

    @property
    def tables(self) -> dict[str, PostTable]:
        return ({DATA: self.table} if self.table else {}) | self.further_tables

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
        """Make a run and put it in `made`. `waiting` names those that take their options or results from it."""
        if name in made:
            return made[name]
        where, options = self.where("post.toml"), dict(self.settings.analyses[name])

        def named_by(key: str) -> list[Run]:
            given = options.pop(key, [])
            sources = [str(source) for source in (given if isinstance(given, list) else [given])]
            with errors_at(f"{where}: analyses.{name}"):
                for source in sources:
                    self._check_source(key, source, [*waiting, name])
            return [self._run(source, made, (*waiting, name)) for source in sources]

        options_from, results_from = named_by(OPTIONS_FROM), named_by(RESULTS_FROM)
        with errors_at(f"{where}: analyses.{name}"):
            if len(options_from) > 1:
                raise InputError(message("one_options_source"))
            analysis = self._find_analysis(name, options.pop("use", None))
            table = next((run.table for run in [*options_from, *results_from]), self.table)
            # Where a post has one table, an author's analysis may have an option of this name.
            if self.further_tables and TABLE in options:
                table = self._find_table(str(options.pop(TABLE)))
        source = options_from[0] if options_from else None
        made[name] = Run(name, analysis, options, table, self.context, where, source, results_from)
        return made[name]

    def _check_source(self, key: str, source: str, waiting: list[str]) -> None:
        if source not in self.settings.analyses:
            hint = suggest(source, self.settings.analyses)
            raise InputError(message("unknown_source", key=key, name=source, hint=hint))
        if source in waiting:
            raise InputError(message("source_circle", key=key, names=" -> ".join([*waiting, source])))

    def _find_table(self, alias: str) -> PostTable:
        if alias not in self.tables:
            raise InputError(message("unknown_table", name=alias, hint=suggest(alias, self.tables)))
        return self.tables[alias]

    def _find_analysis(self, name: str, use: object) -> Analysis:
        check_own_name(name, *([TABLES] if self.further_tables else []))
        if use is not None:
            return self.context.registry.find(str(use))
        try:
            return self.context.registry.find(name)
        except InputError as error:
            raise InputError(message("unknown_analysis_or_own_name", cause=error)) from None

    @property
    def inputs(self) -> list[str]:
        """The cache keys of everything that the numbers depend on."""
        return [*(table.key for table in self.tables.values()), *(run.key for run in self.runs.values())]

    @property
    def steps(self) -> int:
        return 1 + len(self.runs) + len(self.texts)

    @cached_property
    def summaries(self) -> dict[str, dict[str, Any]]:
        """What the results say of each table."""
        summaries = {alias: self._summary(table) for alias, table in self.tables.items()}
        if len(self.tables) > 1:
            known = [name for table in self.tables.values() for name in self._known_columns(table)]
            with errors_at(f"{self.where('post.toml')}: columns"):
                for name in (name for name in self.settings.columns if not names_column(name, known)):
                    match_column(name, known)
        return summaries

    def _summary(self, table: PostTable) -> dict[str, Any]:
        described = self.context.cache.fetch(table.key, "summary", dict[str, Any], lambda: summarize(table.data))
        return {"file": table.name, "sha256": table.sha256, **described}

    def _known_columns(self, table: PostTable) -> list[str]:
        return self.context.cache.fetch(table.key, "known", list[str], lambda: [*table.data.columns, *table.known])

    @property
    def published_column_settings(self) -> dict[str, ColumnSettings]:
        """The [columns] of post.toml, without those that are hidden or that prepare.py drops."""
        remaining = [column["name"] for summary in self.summaries.values() for column in summary["columns"]]
        given = {name: settings for table in self.tables.values() for name, settings in table.columns.items()}
        return {name: settings for name, settings in given.items() if names_column(name, remaining)}

    def translator(self, language: Language, table: PostTable | None) -> Translator:
        """A translator that knows the labels of a table's columns, levels and units, and has no sentences."""
        if table is None:
            return Translator(language)
        kind = dict[str, ColumnWords]
        words = self.context.cache.fetch(table.key, f"words/{language}", kind, lambda: table.words(language))
        return Translator(language, columns=words)

    @cached_property
    def results(self) -> dict[str, Any]:
        runs, summaries, analyses = self.runs, dict(self.summaries), {}
        self.context.progress.advance()
        for name, run in runs.items():
            analyses[name] = run.outcome.values
            self.context.progress.advance()
        options = {name: _published_options(run) for name, run in runs.items()}
        tables = {DATA: summaries.pop(DATA, None), **({TABLES: summaries} if summaries else {})}
        return {"format": FORMAT, **tables, "analyses": analyses, "options": options, "versions": versions()}


def check_own_name(name: str, *reserved: str) -> None:
    """For a name that an author gives to an analysis or a table."""
    if name in (DATA, *reserved) or not name.replace("-", "_").isidentifier():
        raise InputError(message("bad_run_name", reserved=name if name in reserved else DATA))


def _published_options(run: Run) -> dict[str, Any]:
    table = {TABLE: run.table.alias} if run.table and run.table.alias != DATA else {}
    sources = {RESULTS_FROM: [source.name for source in run.results_from]} if run.results_from else {}
    return {"use": run.analysis.name, **table, **sources, **run.outcome.options}


@functools.cache
def versions() -> dict[str, str]:
    return {name: importlib.metadata.version(name) for name in LIBRARIES}
