"""The arguments and options that several commands share, and the request that they make."""

import functools
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import click

from ..core.errors import InputError
from ..core.option_syntax import CommandOption, as_command, options_written
from ..core.progress import printable
from ..core.terminal import TerminalMessages
from ..generated.plan import plan
from ..generated.request import ALL_OPTIONS, MODEL_OPTIONS, PAGE_OPTIONS, READING_OPTIONS, Request, make_request
from .localized import SectionOption

message = TerminalMessages(__file__)

PATH = click.Path(path_type=Path, readable=False)
TABLE = click.Argument(["file"], type=PATH, metavar="FILE")
BLOG = click.Argument(["folder"], type=PATH, default=".", metavar="[DIR]")
OPEN = click.Option(["--open", "open_browser"], is_flag=True)


def report_options(*, without: tuple[str, ...] = ()) -> Iterator[click.Option]:
    """A flag for every declared option, and another that turns it off where it can be."""
    sections = [("model", MODEL_OPTIONS, plan.message), ("table", PAGE_OPTIONS | READING_OPTIONS, message)]
    for section, options, messages in sections:
        make = functools.partial(SectionOption, section=section, messages=messages)
        for name, option in options.items():
            if name in without:
                continue
            if option.value_type:
                names = [*option.flags, name]
                yield make(names, type=option.value_type, multiple=option.repeats, metavar=option.value_name)
            elif option.flags:
                yield make([*option.flags, name], is_flag=True)
            if option.off_flag:
                yield make([option.off_flag, f"no_{name}"], is_flag=True)


def request_from(parameters: Mapping[str, Any]) -> Request:
    """The request that the values of `report_options` make."""
    return make_request({name: _value(option, parameters) for name, option in ALL_OPTIONS.items()})


def _value(option: CommandOption, parameters: Mapping[str, Any]) -> Any:
    value = parameters.get(option.name)
    if value is False or value == ():
        value = None
    if parameters.get(f"no_{option.name}"):
        if value is not None:
            raise InputError(message("opposite_flags", on=option.flags[0], off=option.off_flag))
        return False
    if value and option.takes_pairs:
        pairs = [text.replace("＝", "=").partition("=") for text in value]
        if not all(key and item for key, _, item in pairs):
            raise InputError(message("needs_pair", name=option.flags[0], form=option.value_name))
        return {key: item for key, _, item in pairs}
    return value


def options_as_flags() -> AbstractContextManager[None]:
    """Within this, advice and errors give options as the command line takes them."""
    return options_written(functools.partial(as_command, ALL_OPTIONS))


def say(*lines: str) -> None:
    click.echo(printable("\n".join(lines)))


def offer_page(index: Path, open_browser: bool) -> None:
    say(message("open_page", page=index.resolve().as_uri() if index.is_absolute() else str(index)))
    if open_browser:
        webbrowser.open(index.resolve().as_uri())
