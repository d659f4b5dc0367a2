"""One analysis of one post. It is computed, presented and rendered only as far as the cache falls short."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec

from ..core.blocks import Block, Note
from ..core.contract import NotApplicable, Options
from ..core.data import Data
from ..core.errors import InputError
from ..core.messages import Language, Translator
from ..core.toml_files import convert
from .context import BuildContext
from .fingerprints import digest
from .post_table import PostTable
from .presenting import to_blocks
from .registry import Analysis
from .results import export
from .user_code import own_pyplot_figures

REASON = "reason"


class Outcome(msgspec.Struct, frozen=True):
    values: dict[str, Any]
    options: dict[str, Any]
    """Those that were given, and the seed."""
    applies: bool


class BlockNames(msgspec.Struct, frozen=True):
    shown: list[str]
    declared: list[str]
    """These may be absent, when the data gives them nothing to show."""


@dataclass
class Run:
    name: str
    analysis: Analysis
    given: dict[str, Any]
    table: PostTable | None
    context: BuildContext
    where: str
    """The file that asks for it, or nothing when the command line does."""

    def __post_init__(self) -> None:
        self._presented: dict[Language, dict[str, list[Block]]] = {}

    @cached_property
    def key(self) -> str:
        code = None if self.analysis.built_in else self.context.own_analyses_digest
        return digest(self.name, self.analysis.name, code, self.given, self.table and self.table.key)

    @cached_property
    def outcome(self) -> Outcome:
        return self.context.cache.fetch(self.key, "outcome", Outcome, self._make_outcome)

    def block_names(self, language: Language) -> BlockNames:
        def make() -> BlockNames:
            return BlockNames(list(self.blocks(language)), self.analysis.blocks)

        return self.context.cache.fetch(self.key, f"names/{language}", BlockNames, make)

    def translator(self, language: Language) -> Translator:
        words = self.table.words(language) if self.table else {}
        return Translator(language, self.analysis.sentences, words)

    def reason(self, language: Language) -> str:
        """Why the analysis does not apply."""
        reason, t = self._result, self.translator(language)
        assert isinstance(reason, NotApplicable)
        with self.running():
            return (t.beside(reason.source) if reason.source else t)(reason.reason, **reason.details)

    @cached_property
    def _options(self) -> Options:
        return convert(self.given, self.analysis.options, self.where or "Options", f"analyses.{self.name}.")

    @cached_property
    def _result(self) -> object:
        options = self._options
        if self.table is None and self.analysis.needs_table:
            raise InputError(f'{self.where}: analyses.{self.name} needs a table. Add [data] with file = "...".')
        data = self._own_copy()
        self.context.progress.working(f"Computing {self.name}")
        try:
            with self.running():
                return self.analysis.module.compute(data, options)
        except NotApplicable as reason:
            return reason

    def _own_copy(self) -> Data:
        """Under pandas' copy-on-write this costs nothing, and one analysis cannot change the next one's table."""
        import pandas as pd

        if self.table is None:
            return Data(pd.DataFrame(), {})
        return replace(self.table.data, frame=self.table.data.frame.copy(deep=False))

    def _make_outcome(self) -> Outcome:
        options = {name: value for name, value in export(self._options).items() if name in self.given or name == "seed"}
        if isinstance(self._result, NotApplicable):
            return Outcome(export({"not_applicable": self._result.reason, **self._result.values}), options, False)
        return Outcome(export(self._result), options, True)

    def blocks(self, language: Language) -> dict[str, list[Block]]:
        if language not in self._presented:
            self._presented[language] = self.present(language)
        return self._presented[language]

    def present(self, language: Language) -> dict[str, list[Block]]:
        result, t = self._result, self.translator(language)
        if isinstance(result, NotApplicable):
            return {REASON: [Note(self.reason(language))]}
        with self.running(), self._figure_style():
            blocks = to_blocks(self.analysis.module.present(result, t), t)
        order = [name for name in self.analysis.blocks if name in blocks]
        return {name: blocks[name] for name in [*order, *blocks] if blocks[name]}

    def _figure_style(self) -> AbstractContextManager[object]:
        """For a blog's own analysis, which may draw in `present`. The built-in ones need not load matplotlib."""
        if self.analysis.built_in:
            return nullcontext()
        from ..figures import style

        return style()

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            with self.analysis.running(), own_pyplot_figures():
                yield
        except InputError as error:
            raise InputError(f"{self.where}: analyses.{self.name}: {error}" if self.where else str(error)) from error
