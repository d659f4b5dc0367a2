"""The author's files, read and checked, with errors that name the file and the line or key."""

import functools
import re
import typing
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli

from .errors import InputError, errors_at, suggest
from .option_syntax import annotation_parts
from .terminal import TerminalMessages

Settings = TypeVar("Settings", bound=msgspec.Struct)
DEEPEST_NESTING = 20
# Python's parser recurses on brackets, and takes quadratic time on the dots of a key.
TOML_TOKEN = re.compile(r'''""".*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#[^\n]*|[][{}.,=\n]''', re.DOTALL)
GIVEN_TWICE = re.compile(r"Cannot (?:overwrite|declare|mutate|redefine)|Duplicate")
EXPECTED = {"object": "table", "array": "list", "str": "text", "bool": "switch", "int": "integer", "float": "number"}
message = TerminalMessages(__file__)


def read_text(path: Path, where: str) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(message("not_utf8", file=where)) from None


def parse_toml(text: str, where: str) -> dict[str, Any]:
    _check_nesting(text, where)
    try:
        return tomli.loads(text)
    except ValueError as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = int(place[1]) if place else len(text.rstrip().split("\n"))
        cause = str(error).partition(" (at ")[0]
        key = "invalid_toml" if text.split("\n")[line - 1].isascii() else "invalid_wide_toml"
        problem = message("toml_key_twice") if GIVEN_TWICE.match(cause) else message(key, cause=cause)
        raise InputError(f"{where}:{line}: {problem}") from None


def _check_nesting(text: str, where: str) -> None:
    brackets = dots = 0
    for token in TOML_TOKEN.finditer(text):
        brackets += (token[0] in "[{") - (token[0] in "]}")
        dots = 0 if token[0] in ",=\n" else dots + (token[0] == ".")
        if max(brackets, dots) > DEEPEST_NESTING:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(f"{where}:{line}: {message('nested_too_deeply', limit=DEEPEST_NESTING)}")


def load_settings(path: Path, kind: type[Settings], where: str) -> Settings:
    return convert(parse_toml(read_text(path, where), where), kind, where)


def convert(table: Mapping[str, Any], kind: type[Settings], where: str, prefix: str = "") -> Settings:
    with errors_at(where):
        values = convert_keys(table, kind, prefix)
        if missing := [name for name, field in fields_of(kind).items() if field.required and name not in table]:
            raise InputError(message("required_option", name=prefix + missing[0]))
        return kind(**values)


def convert_keys(table: Mapping[str, Any], kind: type[msgspec.Struct], prefix: str = "") -> dict[str, Any]:
    """Check one key at a time, because msgspec's own errors do not name the keys of nested tables."""
    fields = fields_of(kind)
    check_keys(table, fields, prefix)
    return {key: _convert_value(value, fields[key].type, prefix + key) for key, value in table.items()}


def check_keys(keys: Iterable[str], known: Collection[str], prefix: str = "") -> None:
    for key in keys:
        if key not in known:
            raise InputError(message("unknown_option", name=prefix + key, hint=suggest(key, known)))


@functools.lru_cache
def fields_of(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}


def _convert_value(value: object, annotation: Any, key: str) -> Any:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is dict and isinstance(value, dict) and arguments[0] is str:
        return {name: _convert_value(item, arguments[1], f"{key}.{name}") for name, item in value.items()}
    for option in (annotation, *arguments):
        if isinstance(option, type) and issubclass(option, msgspec.Struct) and isinstance(value, dict):
            return convert(value, option, "", f"{key}.")
    try:
        return msgspec.convert(value, annotation)
    except msgspec.ValidationError as error:
        if type(value) in (str, int) and {tuple, list} & set(annotation_parts(annotation)):
            # A list of one may be written without its brackets.
            return _convert_value([value], annotation, key)
        raise InputError(f"{key}: {_explain(str(error).partition(' - at ')[0], annotation)}") from None


def _explain(cause: str, annotation: Any) -> str:
    """msgspec's account of a wrong value, in the words of TOML and the user's language."""
    if unknown := re.fullmatch(r"Invalid enum value '?(.*?)'?", cause):
        choices = [str(part) for part in annotation_parts(annotation) if isinstance(part, str | int)]
        return message("not_allowed", value=unknown[1], hint=suggest(unknown[1], choices))
    if "RFC3339" in cause or cause.startswith("Expected `date"):
        return message("expected_date")
    if bound := re.fullmatch(r"Expected `(?:int|float)` (.+)", cause):
        return message("expected_bound", bound=bound[1])
    if cause.endswith("of length >= 1"):
        return message("expected_items")
    expected = re.match(r"Expected `(.+?)`, got", cause)
    kinds = [EXPECTED[kind] for kind in expected[1].split(" | ") if kind in EXPECTED] if expected else []
    if not kinds:
        return message("wrong_value", cause=cause)
    return message("expected_kind", kinds=message("or").join(message(f"kind_{kind}") for kind in kinds))
