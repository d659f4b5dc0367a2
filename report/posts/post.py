"""A post before it is rendered: its settings, its words, its table and its analyses."""

import functools
import importlib.metadata
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.messages import ColumnWords, Language, Translator
from .context import BuildContext
from .post_table import PostTable
from .results import FORMAT, summarize
from .runs import Run
from .settings import PostSettings

DATA = "data"
LIBRARIES = ("kaiki", "numpy", "scipy", "pandas", "scikit-learn", "matplotlib")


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
        runs, where = {}, self.where("post.toml")
        for name, table in self.settings.analyses.items():
            given = dict(table)
            try:
                if name == DATA or not name.replace("-", "_").isidentifier():
                    raise InputError(f'The name must be made of letters, digits, _ and -, and cannot be "{DATA}".')
                analysis = self.context.registry.find(str(given.pop("use", name)))
            except InputError as error:
                hint = "" if "use" in table else ' To give it a name of your own, add use = "...".'
                raise InputError(f"{where}: analyses.{name}: {error}{hint}") from None
            runs[name] = Run(name, analysis, given, self.table, self.context, where)
        return runs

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
