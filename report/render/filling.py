"""What each placeholder of one article stands for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import jinja2

from ..core.errors import InputError, suggest
from ..core.messages import Language, Translator, to_html
from ..core.terminal import TerminalMessages, terminal_language
from ..posts.lookup import look_up, split_path
from ..posts.post import DATA, Post
from ..posts.runs import REASON, BlockNames, Run
from .documents import Rendered
from .placeholders import Filled, Placeholder
from .run_blocks import render_run_block
from .values import format_value, label_value

message = TerminalMessages(__file__)

LABEL = "label"


@dataclass(frozen=True)
class ShownBlock:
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
    placed: list[tuple[Run, str]] = field(default_factory=list)
    """Each block that the page asks for, even one that holds only advice and so shows nothing."""
    _names: dict[str, BlockNames] = field(default_factory=dict)

    def __call__(self, placeholder: Placeholder) -> Filled:
        name, *path = split_path(placeholder.path)
        if name == DATA and self.post.summary:
            return self._value(self.post.summary, name, path, placeholder.spec)
        run = self.runs[name] = self._find_run(name)
        try:
            if self._is_value(run, path, placeholder.alone):
                return self._value(run.outcome.values, name, path, placeholder.spec)
            self._check_block(run, path)
        except InputError as error:
            if run.outcome.applies:
                raise
            reason = run.reason(terminal_language()).text
            raise InputError(message("does_not_apply", problem=str(error), reason=reason)) from None
        if placeholder.spec:
            raise InputError(message("takes_no_format", path=placeholder.path))
        return self._blocks(run, self._names_to_show(run, path, placeholder.alone), placeholder)

    def _find_run(self, name: str) -> Run:
        if name not in self.post.runs:
            known = [*self.post.runs, *([DATA] if self.post.table else [])]
            raise InputError(message("no_analysis", name=name, hint=suggest(name, known)))
        return self.post.runs[name]

    def _block_names(self, run: Run) -> BlockNames:
        if run.name not in self._names:
            self._names[run.name] = run.block_names(self.language)
        return self._names[run.name]

    def _known_blocks(self, run: Run) -> list[str]:
        names = self._block_names(run)
        return [*names.shown, *names.declared]

    def _is_value(self, run: Run, path: list[str], alone: bool) -> bool:
        values = run.outcome.values
        if len(path) != 1 or path[0] not in values:
            return len(path) > 1
        # One name can be both a value and a block, as "findings" is.
        could_be_block = alone or isinstance(values[path[0]], list | dict)
        return not (could_be_block and path[0] in self._known_blocks(run))

    def _check_block(self, run: Run, path: list[str]) -> None:
        if path and path[0] not in (blocks := self._known_blocks(run)):
            hint = suggest(path[0], [*blocks, *run.outcome.values]) if run.outcome.applies else ""
            raise InputError(message("no_value_or_block", analysis=run.name, name=path[0], hint=hint).strip())

    def _names_to_show(self, run: Run, path: list[str], alone: bool) -> list[str]:
        if run.outcome.applies:
            present = self._block_names(run).shown
            return [name for name in path or present if name in present]
        # The reason is given once, where the analysis first appears.
        is_first = all(block.run is not run for block in self.shown)
        return [REASON] if alone and is_first else []

    def _value(self, values: Mapping[str, Any], name: str, path: list[str], spec: str) -> Filled:
        if spec == LABEL:
            text = label_value(values, name, path, self.post.translator(self.language))
        else:
            text = format_value(look_up(values, name, path), spec, Translator(self.language))
        return Filled(to_html(text), str(text), is_block=False)

    def _blocks(self, run: Run, names: list[str], placeholder: Placeholder) -> Filled:
        self.placed += [(run, name) for name in names]
        blocks = [ShownBlock(run, name, render_run_block(run, self.language, name, self.environment)) for name in names]
        blocks = [block for block in blocks if block.rendered.html]
        if len(blocks) == 1 and (inline := blocks[0].rendered.inline):
            return Filled(inline[1], inline[0], is_block=False)
        if blocks and not placeholder.alone:
            raise InputError(message("block_in_sentence", path=placeholder.path))
        self.shown += blocks
        return Filled("\n".join(block.rendered.html for block in blocks), "", is_block=placeholder.alone)
