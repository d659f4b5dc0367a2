"""The author's files, read and checked, with errors that name the file and the line or key."""

import functools
import re
import tomllib
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from .errors import InputError, suggest

Settings = TypeVar("Settings", bound=msgspec.Struct)
TOML_WORDS = {"`object`": "a table", "`array`": "a list", "`str`": "text in quotes", "`bool`": "true or false"}
TOML_HINTS = (
    'A key with spaces or Japanese needs quotes, as in [columns."家賃"], and quotes, spaces and = must be half-width.'
)


def read_text(path: Path, where: str) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{where} is not saved as UTF-8. Save it again with that encoding.") from None


def parse_toml(text: str, where: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        lines = text.split("\n")
        line = int(place[1]) if place else len(text.rstrip().split("\n"))
        hint = "" if lines[line - 1].isascii() else f" {TOML_HINTS}"
        cause = str(error).partition(" (at ")[0]
        raise InputError(f"{where}:{line}: This is not valid TOML. {cause}.{hint}") from None


def load_settings(path: Path, kind: type[Settings], where: str) -> Settings:
    return convert(parse_toml(read_text(path, where), where), kind, where)


def convert(table: object, kind: type[Settings], where: str, prefix: str = "") -> Settings:
    """Check one key at a time, because msgspec's own errors do not name the keys of nested tables."""
    if not isinstance(table, Mapping):
        raise InputError(f"{where}: {prefix.rstrip('.')} must be a table of keys.")
    fields = _fields(kind)
    for key in table:
        if key not in fields:
            raise InputError(f'{where}: There is no option "{prefix}{key}". {suggest(key, fields)}')
    if missing := [name for name, field in fields.items() if field.required and name not in table]:
        raise InputError(f'{where}: The option "{prefix}{missing[0]}" is required.')
    return kind(**{key: _convert_value(value, fields[key].type, where, prefix + key) for key, value in table.items()})


@functools.lru_cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}


def _convert_value(value: object, annotation: Any, where: str, key: str) -> Any:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is dict and isinstance(value, dict) and arguments[0] is str:
        return {name: _convert_value(item, arguments[1], where, f"{key}.{name}") for name, item in value.items()}
    if origin in (tuple, list) and isinstance(value, str | int):
        value = [value]
    for option in (annotation, *arguments):
        if isinstance(option, type) and issubclass(option, msgspec.Struct) and isinstance(value, dict):
            return convert(value, option, where, f"{key}.")
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        cause = str(error).partition(" - at ")[0].replace(" | null", "")
        for word, plain in TOML_WORDS.items():
            cause = cause.replace(word, plain)
        if "RFC3339" in cause:
            cause = "Write a date as 2026-04-01, without quotes"
        if unknown := re.fullmatch(r"Invalid enum value '?(.*?)'?", cause):
            cause = f'"{unknown[1]}" is not allowed. {suggest(unknown[1], _choices(annotation))}'
        raise InputError(f"{where}: {key}: {cause}{'' if unknown else '.'}") from None


def _choices(annotation: Any) -> list[str]:
    arguments = typing.get_args(annotation)
    if typing.get_origin(annotation) is typing.Literal:
        return list(map(str, arguments))
    return [choice for argument in arguments for choice in _choices(argument)]
