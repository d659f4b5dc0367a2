"""How one option is written on the command line, in a call to `kaiki.report` and in post.toml."""

import json
import re
import types
import typing
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Struct

from .formatting import shell_word

OptionWriter = Callable[[str, Any], str]
"""Takes an option's name and value, and gives them as the user would type them."""


class Flag:
    """Annotates an option whose flags do not follow from its name: `Annotated[str, Flag("-y", "--target")]`.

    `value` stands for the value in --help, and `off` is the flag that sets the option to false.
    """

    def __init__(self, *names: str, value: str = "", off: str = "") -> None:
        self.names, self.value, self.off = names, value, off


class CommandOption(Struct, frozen=True):
    """The command line's form of one field of an options class."""

    name: str
    flags: tuple[str, ...]
    """Empty when the option can only be turned off."""
    off_flag: str | None
    value_type: type | None
    """None for a switch."""
    value_name: str
    repeats: bool
    takes_pairs: bool
    """Each value is written as KEY=VALUE."""
    takes_fractions: bool

    def words(self, value: Any) -> list[str]:
        """The arguments that give the option this value."""
        if value is False:
            return [self.off_flag] if self.off_flag else []
        if value is True:
            return list(self.flags[:1]) if self.value_type is None else []
        if isinstance(value, Mapping):
            value = [f"{key}={item}" for key, item in value.items()]
        values = value if isinstance(value, list | tuple) else [value]
        return [word for item in values for word in (self.flags[0], str(item))]


def command_options(declared: type[msgspec.Struct]) -> dict[str, CommandOption]:
    return {field.name: _command_option(field) for field in msgspec.structs.fields(declared)}


def _command_option(field: msgspec.structs.FieldInfo) -> CommandOption:
    parts = list(annotation_parts(field.type))
    flag = next((part for part in parts if isinstance(part, Flag)), Flag())
    choices = [part for part in parts if isinstance(part, str)]
    kinds = {*parts, *map(type, choices)}
    value_type = next((kind for kind in (str, float, int) if kind in kinds), None)
    dashed = field.name.replace("_", "-")
    only_off = value_type is None and field.default is True
    return CommandOption(
        name=field.name,
        flags=() if only_off else flag.names or (f"--{dashed}",),
        off_flag=(flag.off or f"--no-{dashed}") if bool in parts and field.default is not False else None,
        value_type=value_type,
        value_name=flag.value or "|".join(choices) or ("TEXT" if value_type is str else "N"),
        repeats=any(kind in parts for kind in (tuple, list, dict)),
        takes_pairs=dict in parts,
        takes_fractions=float in parts,
    )


def annotation_parts(annotation: Any) -> Iterator[Any]:
    """Every type, literal value and piece of metadata in an annotation."""
    origin = typing.get_origin(annotation)
    if origin not in (Annotated, Literal, typing.Union, types.UnionType):
        yield origin or annotation
    for argument in typing.get_args(annotation):
        yield from annotation_parts(argument)


def as_command(options: Mapping[str, CommandOption], name: str, value: Any) -> str:
    """An option that the command lacks can be set only in a post, so it is given as TOML."""
    return " ".join(map(shell_word, options[name].words(value))) if name in options else as_toml(name, value)


def as_python(name: str, value: Any) -> str:
    return f"{name}={value if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)}"


def as_toml(name: str, value: Any) -> str:
    key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
    if isinstance(value, Mapping):
        return f"{key} = {{ {', '.join(as_toml(*item) for item in value.items())} }}"
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"


_writer: ContextVar[OptionWriter] = ContextVar("writer", default=as_toml)


@contextmanager
def options_written(writer: OptionWriter) -> Iterator[None]:
    """Within this, advice and errors give options in the syntax of `writer`. Outside, they give them as TOML."""
    token = _writer.set(writer)
    try:
        yield
    finally:
        _writer.reset(token)


def written_option(name: str, value: object) -> str:
    """An option as this run's user would type it: `-x 区`, `features=["区"]` or `features = ["区"]`."""
    return _writer.get()(name, value)
