"""`kaiki analyses`: list the analyses, with their options, values and blocks."""

import textwrap
from pathlib import Path

import msgspec

from ..core.terminal import TerminalMessages
from ..core.toml_files import fields_of
from ..generated.plan import plan
from ..posts.registry import SAME_OPTIONS, Analysis, Registry
from .localized import command
from .parameters import BLOG, say

LINE_WIDTH = 100
message = TerminalMessages(__file__)


@command(BLOG)
def analyses(folder: Path) -> None:
    # Only in a blog is analyses/ known to be meant for Kaiki, and listing a module runs it.
    registry = Registry(folder / "analyses" if (folder / "kaiki.toml").is_file() else None)
    say("\n\n".join(map(_describe, registry.analyses.values())))


def _describe(analysis: Analysis) -> str:
    key = f"about_{analysis.name}"
    summary = plan.message(key) if analysis.built_in and key in plan.message else analysis.summary
    options = [_option(field) for name, field in fields_of(analysis.options).items() if name != SAME_OPTIONS]
    lines = [f"{analysis.name}: {summary}".removesuffix(": ")]
    for title, names in (("options", options), ("values", analysis.values), ("blocks", analysis.blocks)):
        if names:
            lines += textwrap.wrap(
                message(f"list_{title}", names=", ".join(names)),
                LINE_WIDTH,
                initial_indent="  ",
                subsequent_indent="    ",
            )
    return "\n".join(lines)


def _option(field: msgspec.structs.FieldInfo) -> str:
    if field.required:
        return message("required", name=field.name)
    if field.default in (None, (), msgspec.NODEFAULT):
        return field.name
    return f"{field.name}={msgspec.json.encode(field.default).decode()}"
