"""Click's help pages and usage errors, in the user's language.

The commands carry no English of their own: terminal.toml has `about_COMMAND` and `help_PARAMETER`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import click

from ..core.errors import InputError, suggest
from ..core.terminal import TerminalMessages

TERM_WIDTH = 28
message = TerminalMessages(__file__)


class SectionOption(click.Option):
    """An option that --help lists under a heading of its own, with text from another folder's messages."""

    def __init__(self, names: Sequence[str], *, section: str, messages: TerminalMessages, **settings: Any) -> None:
        super().__init__(names, **settings)
        self.section, self.messages = section, messages


class LocalizedCommand(click.Command):
    allow_extra_args = True

    def invoke(self, ctx: click.Context) -> Any:
        if ctx.args and not isinstance(self, click.Group):
            raise InputError(message("extra_argument", value=ctx.args[0]))
        return super().invoke(ctx)

    def get_help(self, ctx: click.Context) -> str:
        arguments = [parameter.metavar or "" for parameter in self.params if isinstance(parameter, click.Argument)]
        words = ["COMMAND"] if isinstance(self, click.Group) else arguments
        parts = [message("usage", command=" ".join([ctx.command_path, *words])), message(f"about_{self.name}")]
        for section, rows in self.sections(ctx).items():
            parts.append("\n".join([message(f"section_{section}"), *(_row(*row) for row in rows)]))
        if any(parameter.multiple for parameter in self.params):
            parts.append(message("repeatable"))
        return "\n\n".join(parts)

    def sections(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        """Each heading's terms, with their descriptions."""
        sections: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option):
                section, messages = "options", message
                if isinstance(option, SectionOption):
                    section, messages = option.section, option.messages
                # Click names its own two options differently from one release to the next.
                key = f"help_{max(option.opts, key=len).lstrip('-') if option.is_eager else option.name}"
                sections.setdefault(section, []).append((_term(option), messages(key) if key in messages else ""))
        return sections


class LocalizedGroup(LocalizedCommand, click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in self.commands:
            raise InputError(message("unknown_command", name=cmd_name, hint=suggest(cmd_name, self.commands)))
        return self.commands[cmd_name]

    def sections(self, ctx: click.Context) -> dict[str, list[tuple[str, str]]]:
        return {"commands": [(name, message(f"about_{name}")) for name in self.commands], **super().sections(ctx)}


def command(*parameters: click.Parameter) -> Callable[[Callable[..., None]], click.Command]:
    """Makes a function a command of the same name."""
    return click.command(cls=LocalizedCommand, params=list(parameters))


def explain_usage_error(error: click.UsageError) -> str:
    match error:
        case click.NoSuchOption(option_name=name, possibilities=[_, *_] as near):
            return message("unknown_flag", name=name, hint=suggest(name, near))
        case click.NoSuchOption(option_name=name):
            return message("unknown_flag", name=name, hint=message("see_help"))
        case click.MissingParameter(param=click.Parameter(metavar=name)):
            return message("missing_argument", name=name, hint=message("see_help"))
        case click.BadParameter(param=click.Parameter(opts=[*_, name], type=click.IntRange() as bounds)):
            return message("needs_number_within", name=name, low=str(bounds.min), high=str(bounds.max))
        case click.BadParameter(param=click.Parameter(opts=[*_, name], type=click.INT)):
            return message("needs_whole_number", name=name)
        case click.BadOptionUsage(option_name=name):
            return message("takes_no_value" if "does not take" in error.message else "needs_value", name=name)
    return error.format_message()


def _term(option: click.Option) -> str:
    value = [] if option.is_flag else [f"{option.metavar}..." if option.multiple else f"{option.metavar}"]
    return " ".join([", ".join(sorted(option.opts, key=len)), *value])


def _row(term: str, description: str) -> str:
    if len(term) >= TERM_WIDTH:
        return f"  {term}\n  {'':{TERM_WIDTH}}{description}"
    return f"  {term:{TERM_WIDTH}}{description}".rstrip()
