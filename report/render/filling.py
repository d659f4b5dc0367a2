"""What each placeholder of one article stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import jinja2
from msgspec import Struct
from propcache import cached_property

from ..core.errors import InputError, suggest
from ..core.messages import Language, Translator, to_html
from ..core.terminal import TerminalMessages, terminal_language
from ..posts.claims import CLAIMS, FIGURE, FINDINGS_NOTE, SENTENCE, named_piece, whole_of
from ..posts.lookup import Step, join_path, split_path, trace, trace_value
from ..posts.meaning import facts_of
from ..posts.post import Post
from ..posts.post_table import PostTable
from ..posts.record import Reading, Statement, make_reading, read_record
from ..posts.runs import REASON, BlockNames, Run
from ..posts.settings import DATA, RECORD, TABLES
from .changes import mark
from .documents import Rendered
from .placeholders import Filled, Placeholder
from .run_blocks import render_run_block
from .values import LABEL, format_value, label_value

message = TerminalMessages(__file__)


@dataclass(frozen=True)
class _Values:
    """The part of the results that the first name of a path stands for."""

    name: str
    values: Mapping[str, Any]
    table: PostTable | None
    options: Mapping[str, Any] = field(default_factory=dict)


class ShownBlock(Struct, frozen=True):
    run: Run
    name: str
    rendered: Rendered


@dataclass
class Filler:
    """Fills placeholders, and remembers the analyses and the blocks that the page uses."""

    post: Post
    language: Language
    environment: jinja2.Environment
    runs: dict[str, Run] = field(default_factory=dict)
    shown: list[ShownBlock] = field(default_factory=list)
    placed: list[ShownBlock] = field(default_factory=list)
    """Each block that the page asks for, even one that holds only advice and so shows nothing."""
    _names: dict[str, BlockNames] = field(default_factory=dict)
    statements: dict[tuple[str, str], Statement] = field(default_factory=dict)

    def __call__(self, placeholder: Placeholder) -> Filled:
        name, *path = split_path(placeholder.path)
        if name == DATA and self.post.table:
            return self._value(_Values(name, self.post.summaries[DATA], self.post.table), path, placeholder)
        if name == TABLES and self.post.further_tables:
            alias = trace(self.post.results[TABLES], name, path[:1])[0].key if path else ""
            values = _Values(name, self.post.results[TABLES], self.post.tables.get(alias))
            return self._value(values, path, placeholder)
        run = self.runs[name] = self._find_run(name)
        values = _Values(name, run.outcome.values, run.table, run.outcome.options)
        try:
            piece = self._piece(run, path, placeholder.alone)
            if not piece and self._is_value(run, path, placeholder.alone):
                return self._value(values, path, placeholder)
            if not piece:
                self._check_block(run, path)
        except InputError as error:
            if run.outcome.applies:
                raise
            reason = run.reason(terminal_language()).text
            raise InputError(message("does_not_apply", problem=str(error), reason=reason)) from None
        if placeholder.spec:
            raise InputError(message("takes_no_format", path=placeholder.path))
        filled = self._blocks(run, self._names_to_show(run, [piece] if piece else path, placeholder.alone), placeholder)
        if piece and path[-1] == SENTENCE and not placeholder.alone:
            # The sentence follows the data, but the author's words around it do not.
            estimate = [*path[:-1], "estimate"]
            steps = trace_value(values.values, name, estimate)
            return replace(filled, mark=self._state(values, estimate, steps, placeholder))
        return filled

    @cached_property
    def _record(self) -> dict[str, Reading]:
        return {} if self.post.settings.draft else read_record(self.post.folder, self.post.where(RECORD))

    def _piece(self, run: Run, path: list[str], alone: bool) -> str | None:
        """The name of the block, if the path asks for a single finding or a part of one."""
        if not run.outcome.applies:
            is_piece = path[:1] == [CLAIMS] and (len(path) == 2 or path[-1] in (SENTENCE, FIGURE))
            return REASON if alone and (is_piece or ".".join(path) == FINDINGS_NOTE) else None
        piece = named_piece(run.outcome.values, run.name, path)
        if piece and piece != FINDINGS_NOTE and whole_of(piece) not in self._block_names(run).pieces:
            raise InputError(message("claim_has_no_block", analysis=run.name))
        return piece

    def _find_run(self, name: str) -> Run:
        if name not in self.post.runs:
            known = [*self.post.runs, *[DATA] * bool(self.post.table), *[TABLES] * bool(self.post.further_tables)]
            raise InputError(message("no_analysis", name=name, hint=suggest(name, known)))
        return self.post.runs[name]

    def _block_names(self, run: Run) -> BlockNames:
        if run.name not in self._names:
            self._names[run.name] = run.block_names(self.language)
        return self._names[run.name]

    def _is_block(self, run: Run, name: str) -> bool:
        # Those that are declared are known without making every block.
        return name in run.declared or name in self._block_names(run).shown

    def _is_value(self, run: Run, path: list[str], alone: bool) -> bool:
        values = run.outcome.values
        if len(path) != 1 or path[0] not in values:
            return len(path) > 1
        # One name can be both a value and a block, as "findings" is.
        could_be_block = alone or isinstance(values[path[0]], list | dict)
        return not (could_be_block and self._is_block(run, path[0]))

    def _check_block(self, run: Run, path: list[str]) -> None:
        if path and not self._is_block(run, path[0]):
            known = [*self._block_names(run).shown, *run.declared, *run.outcome.values]
            hint = suggest(path[0], known) if run.outcome.applies else ""
            raise InputError(message("no_value_or_block", analysis=run.name, name=path[0], hint=hint).strip())

    def _names_to_show(self, run: Run, path: list[str], alone: bool) -> list[str]:
        if run.outcome.applies:
            return path or self._block_names(run).shown
        # The reason is given once, where the analysis first appears.
        is_first = all(block.run is not run for block in self.shown)
        return [REASON] if alone and is_first else []

    def _value(self, source: _Values, path: list[str], placeholder: Placeholder) -> Filled:
        steps = trace_value(source.values, source.name, path)
        if placeholder.spec == LABEL:
            text = label_value(source.values, source.name, path, self.post.translator(self.language, source.table))
        else:
            text = format_value(steps[-1].value, placeholder.spec, Translator(self.language), steps[-1].key)
        return Filled(to_html(text), str(text), is_block=False, mark=self._state(source, path, steps, placeholder))

    def _state(self, source: _Values, path: list[str], steps: list[Step], placeholder: Placeholder) -> str:
        """Note what the placeholder says, and give its mark if that is not what the author accepted."""
        key = join_path(source.name, path)
        summary = self.post.summaries[source.table.alias] if source.table else None
        facts = facts_of(source.values, steps, source.options, summary)
        where = f"{self.post.where(f'{self.language}.md')}:{placeholder.line}"
        statement = Statement(key, placeholder.spec, where, make_reading(steps[-1].value, facts), self._record.get(key))
        # A line often has a value twice, for its size and for its sign.
        is_first = self.statements.setdefault((where, key), statement) is statement
        return mark(statement, self.language) if is_first else ""

    def _blocks(self, run: Run, names: list[str], placeholder: Placeholder) -> Filled:
        blocks = [ShownBlock(run, name, render_run_block(run, self.language, name, self.environment)) for name in names]
        self.placed += blocks
        blocks = [block for block in blocks if block.rendered.html]
        if len(blocks) == 1 and (inline := blocks[0].rendered.inline):
            return Filled(inline[1], inline[0], is_block=False)
        if blocks and not placeholder.alone:
            raise InputError(message("block_in_sentence", path=placeholder.path))
        self.shown += blocks
        return Filled("\n".join(block.rendered.html for block in blocks), "", is_block=placeholder.alone)
