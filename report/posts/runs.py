"""One analysis of one post. It is computed and presented only when the cache lacks the answer."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
from propcache import cached_property

from ..core.blocks import Block, Note
from ..core.contract import NotApplicable, Options, Source
from ..core.data import Data
from ..core.errors import InputError, UnknownNameError, errors_at
from ..core.messages import Language, Translator
from ..core.terminal import TerminalMessages
from ..core.toml_files import convert, fields_of
from .claims import is_piece, listed_claims
from .context import BuildContext
from .fingerprints import digest
from .post_table import PostTable, explaining_hidden_columns
from .presenting import Presented
from .registry import SAME_OPTIONS, Analysis
from .results import export
from .user_code import own_pyplot_figures

REASON = "reason"
message = TerminalMessages(__file__)


class Outcome(msgspec.Struct, frozen=True):
    values: dict[str, Any]
    options: dict[str, Any]
    """Those that were given or taken from another analysis, and the seed."""
    applies: bool


class BlockNames(msgspec.Struct, frozen=True):
    shown: list[str]
    pieces: list[str]
    """Single findings and their parts."""
    listed: list[str]
    """The ids of the claims that the block of findings tells."""


@dataclass
class Run:
    name: str
    analysis: Analysis
    own_options: dict[str, Any]
    table: PostTable | None
    context: BuildContext
    where: str
    """The file that asks for it, or nothing when the command line does."""
    options_from: Run | None = None
    results_from: Sequence[Run] = ()
    _presented: dict[Language, Presented] = field(default_factory=dict, init=False)

    @cached_property
    def key(self) -> str:
        code = None if self.analysis.built_in else self.context.own_analyses_digest
        sources = (self.options_from and self.options_from.key, [run.key for run in self.results_from])
        return digest(self.name, self.analysis.name, code, self.own_options, sources, self.table and self.table.key)

    @cached_property
    def given(self) -> dict[str, Any]:
        """Its own options, on top of those of `options_from` that the analysis accepts."""
        offered = self.options_from.given if self.options_from else {}
        return {name: value for name, value in offered.items() if self.accepts(name)} | self.own_options

    def accepts(self, option: str) -> bool:
        return option in fields_of(self.analysis.options)

    @cached_property
    def outcome(self) -> Outcome:
        return self.context.cache.fetch(self.key, "outcome", Outcome, self._make_outcome)

    @cached_property
    def result(self) -> object:
        """What `compute` returned, or the NotApplicable that it raised."""
        options = self._options
        if self.table is None and self.analysis.needs_table:
            raise InputError(f"{self.where}: {message('needs_table', name=self.name)}")
        if self.results_from and not self.analysis.takes_results:
            raise InputError(f"{self.where}: {message('takes_no_results', name=f'analyses.{self.name}')}")
        data = self._own_copy()
        sources = {run.name: run._as_source() for run in self.results_from}
        self.context.progress.working(message("computing", name=self.name))
        try:
            with self.running(), explaining_hidden_columns(self.table, self.given), self._naming_the_option():
                return self.analysis.module.compute(data, options, **({"sources": sources} if sources else {}))
        except NotApplicable as reason:
            return reason

    def translator(self, language: Language) -> Translator:
        return Translator(language, self.analysis.sentences, self.table.words(language) if self.table else {})

    def reason(self, language: Language) -> Note:
        """Why the analysis does not apply, with any advice for the author as the next step."""
        reason, t = self.result, self.translator(language)
        assert isinstance(reason, NotApplicable)
        t = t.beside(reason.source) if reason.source else t
        with self.running():
            return Note(t(reason.reason, **reason.details), next_step=reason.advice(t) if reason.advice else "")

    @cached_property
    def declared(self) -> list[str]:
        """The names of blocks that a page may use even when the data gives them nothing to show."""
        return self.context.cache.fetch(self.key, "declared", list[str], lambda: self.analysis.blocks)

    def block_names(self, language: Language) -> BlockNames:
        def make() -> BlockNames:
            blocks = self.blocks(language)
            shown, pieces = [name for name in blocks if not is_piece(name)], list(filter(is_piece, blocks))
            return BlockNames(shown, pieces, listed_claims(self.outcome.values, blocks))

        return self.context.cache.fetch(self.key, f"names/{language}", BlockNames, make)

    def blocks(self, language: Language) -> dict[str, list[Block]]:
        """All that have something to show. Those that are declared come first."""
        blocks = self.presented(language).all()
        return {name: blocks[name] for name in [*self.declared, *blocks] if name in blocks}

    def presented(self, language: Language) -> Presented:
        if language not in self._presented:
            self._presented[language] = self.present(language)
        return self._presented[language]

    def present(self, language: Language) -> Presented:
        """New blocks on every call."""
        result, t = self.result, self.translator(language)
        if isinstance(result, NotApplicable):
            return Presented({REASON: self.reason(language)}, t, self.running)
        with self.running(), self._figure_style():
            return Presented(self.analysis.module.present(result, t), t, self.running)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Wraps every call into the analysis, so that an error names its place."""
        place = self.where and f"{self.where}: analyses.{self.name}"
        with errors_at(place), self.analysis.running(), own_pyplot_figures():
            yield

    @contextmanager
    def _naming_the_option(self) -> Iterator[None]:
        """post.toml outlives the table that it was written for, so an error says which option holds the name."""
        try:
            yield
        except UnknownNameError as error:
            options = [option for option, value in self.given.items() if error.name in _names_in(value)]
            if self.where and options:
                raise InputError(message("name_has_gone", option=options[0], cause=error)) from error
            raise

    @cached_property
    def _options(self) -> Options:
        given = self.given
        if self.accepts(SAME_OPTIONS):
            source = self.options_from
            given = given | {SAME_OPTIONS: source.analysis.name if source and source.given == given else None}
        return convert(given, self.analysis.options, self.where, f"analyses.{self.name}." if self.where else "")

    def _as_source(self) -> Source:
        return Source(self.result, lambda t: self.blocks(t.language), self._own_copy())

    def _own_copy(self) -> Data:
        """The table, such that one analysis cannot change the next one's."""
        import pandas as pd

        if self.table is None:
            return Data(pd.DataFrame(), {})
        # Only the built-in analyses are known to leave it alone.
        data = self.table.data
        return data if self.analysis.built_in else replace(data, frame=data.frame.copy())

    def _make_outcome(self) -> Outcome:
        published = {*self.given, "seed"}
        options = {name: value for name, value in export(self._options).items() if name in published}
        if isinstance(self.result, NotApplicable):
            return Outcome(export({"not_applicable": self.result.reason, **self.result.values}), options, False)
        return Outcome(export(self.result), options, True)

    def _figure_style(self) -> AbstractContextManager[object]:
        """For a blog's own analysis, which may draw in `present`. The built-in ones need not load matplotlib."""
        if self.analysis.built_in:
            return nullcontext()
        from ..figures import style

        return style()


def _names_in(value: object) -> list[str]:
    """The names of columns and levels that the value of an option may hold."""
    if isinstance(value, Mapping):
        value = [*value, *value.values()]
    return [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
