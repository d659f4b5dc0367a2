"""What each placeholder of one article stands for."""

from dataclasses import dataclass, field
from typing import Any

import jinja2

from ..core.errors import InputError, suggest
from ..core.messages import Language, Translator, to_html
from ..posts.lookup import look_up, split_path
from ..posts.post import DATA, Post
from ..posts.runs import REASON, Run
from .placeholders import Filled, Placeholder
from .run_blocks import render_run_block

LABEL = "label"


@dataclass
class Filler:
    """Fills placeholders, and gathers what the filled blocks need beside the page."""

    post: Post
    language: Language
    environment: jinja2.Environment
    files: dict[str, bytes] = field(default_factory=dict)
    explainers: list[str] = field(default_factory=list)
    figures: list[tuple[Run, str]] = field(default_factory=list)
    explained: set[str] = field(default_factory=set)

    def __call__(self, placeholder: Placeholder) -> Filled:
        name, *rest = split_path(placeholder.path)
        if name == DATA and self.post.summary:
            return self._value(look_up(self.post.summary, name, rest), placeholder.spec)
        run = self.find_run(name)
        names = run.block_names(self.language)
        blocks = [*names.shown, *names.declared]
        # One name can be both a value and a block, as "findings" is.
        values = run.outcome.values
        is_block = rest and rest[0] in blocks and (placeholder.alone or isinstance(values.get(rest[0]), list | dict))
        if len(rest) > 1 or (rest and rest[0] in values and not is_block):
            return self._value(self._look_up(run, rest), placeholder.spec)
        if rest and rest[0] not in blocks:
            known = suggest(rest[0], [*blocks, *run.outcome.values])
            raise InputError(f'"{name}" has no value or block "{rest[0]}". {self._why_not(run) or known}')
        if placeholder.spec:
            raise InputError(f'"{placeholder.path}" is not a number, so it takes no format.')
        if not run.outcome.applies:
            # The reason is given once, where the analysis first appears.
            shown = [REASON] if placeholder.alone and name not in self.explained else []
            self.explained.update(shown and [name])
        else:
            shown = [block for block in rest or names.shown if block in names.shown]
        return self._blocks(run, shown, placeholder)

    def find_run(self, name: str) -> Run:
        if name not in self.post.runs:
            known = [*self.post.runs, *([DATA] if self.post.table else [])]
            raise InputError(f'post.toml has no analysis "{name}". {suggest(name, known)}')
        return self.post.runs[name]

    def _why_not(self, run: Run) -> str:
        return "" if run.outcome.applies else f"The analysis does not apply to this table: {run.reason('en')}"

    def _look_up(self, run: Run, path: list[str]) -> Any:
        try:
            return look_up(run.outcome.values, run.name, path)
        except InputError as error:
            raise InputError(f"{error} {self._why_not(run)}".strip()) from None

    def _value(self, value: Any, spec: str) -> Filled:
        t = Translator(self.language)
        if spec == LABEL:
            value, spec = self.post.translator(self.language).labels(value if isinstance(value, list) else [value]), ""
        try:
            text = t.format(value, spec)
        except ValueError:
            raise InputError(f'"{spec}" is not a format for this value. Try .2f, .0%, ,.0f, .3g or p.') from None
        return Filled(to_html(text), str(text), False)

    def _blocks(self, run: Run, names: list[str], placeholder: Placeholder) -> Filled:
        parts = [render_run_block(run, self.language, name, self.environment) for name in names]
        if len(parts) == 1 and parts[0].inline:
            return Filled(parts[0].inline[1], parts[0].inline[0], False)
        if parts and not placeholder.alone:
            raise InputError(f'"{placeholder.path}" is a block. Put it alone in a paragraph, between blank lines.')
        for name, part in zip(names, parts, strict=True):
            self.files |= part.files
            self.explainers += [kind for kind in part.explainers if kind not in self.explainers]
            if part.has_figure:
                self.figures.append((run, name))
        return Filled("\n".join(part.html for part in parts), "", placeholder.alone)
