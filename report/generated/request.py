"""The options of a generated report, checked and sorted. Each is declared once, as a field of one of three classes."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral
from typing import Annotated, Any

import msgspec
from msgspec import Struct

from ..core.errors import names_column
from ..core.formatting import shell_word
from ..core.messages import Language
from ..core.option_syntax import CommandOption, Flag, command_options
from ..core.reading_options import ReadOptions
from ..core.toml_files import check_keys, convert_keys, fields_of
from .plan import plan


class PageOptions(msgspec.Struct, frozen=True, kw_only=True):
    """The options that belong neither to the reader nor to the plan."""

    categorical: Annotated[tuple[str, ...], Flag(value="COL")] = ()
    hide: Annotated[tuple[str, ...], Flag(value="COL")] = ()
    languages: Annotated[tuple[Language, ...], Flag("--lang")] = ()
    analyses: Annotated[tuple[str, ...], Flag("--with", value="ANALYSIS")] = ()


PAGE_OPTIONS = command_options(PageOptions)
READING_OPTIONS = command_options(ReadOptions)
MODEL_OPTIONS = {name: option for name, option in command_options(plan.Options).items() if name not in PAGE_OPTIONS}
ALL_OPTIONS = MODEL_OPTIONS | PAGE_OPTIONS | READING_OPTIONS


class Request(Struct, frozen=True):
    """`model` and `reading` hold only the options that differ from their defaults."""

    model: dict[str, Any]
    reading: dict[str, Any]
    page: PageOptions

    def command(self, file: str, hidden: list[str]) -> str:
        """The command that makes the report again. It is published, so it names no hidden column."""
        categorical = [name for name in self.page.categorical if not names_column(name, hidden)]
        words = ["kaiki", "report", f"./{file}" if file.startswith("-") else file]
        page = {"categorical": categorical, "analyses": self.page.analyses}
        for name, value in {**self.model, **page, **self.reading}.items():
            words += ALL_OPTIONS[name].words(value)
        return " ".join(map(shell_word, words))


def make_request(given: Mapping[str, Any]) -> Request:
    """Check the options of a command or of `kaiki.report`. None and an empty list mean the default."""
    check_keys(given, ALL_OPTIONS)
    plain = {name: _as_toml_value(given.get(name), option) for name, option in ALL_OPTIONS.items()}

    def changed(names: Iterable[str], declared: type[msgspec.Struct]) -> dict[str, Any]:
        values = convert_keys({name: plain[name] for name in names if plain[name] not in (None, [], {})}, declared)
        return {name: value for name, value in values.items() if value != fields_of(declared)[name].default}

    return Request(
        model=changed(MODEL_OPTIONS, plan.Options),
        reading=changed(READING_OPTIONS, ReadOptions),
        page=PageOptions(**changed(PAGE_OPTIONS, PageOptions)),
    )


def _as_toml_value(value: Any, option: CommandOption) -> Any:
    """Python has more kinds of value than TOML: a DataFrame's column may be named 0, and a list may be an Index."""
    if value is None or option.value_type is None or (isinstance(value, bool) and option.off_flag):
        return value
    if option.takes_pairs:
        read = _as_number if option.takes_fractions else str
        return {str(key): read(item) for key, item in value.items()} if isinstance(value, Mapping) else value
    is_list = isinstance(value, Iterable) and not isinstance(value, str)
    items = [_as_scalar(item, option) for item in (value if is_list else [value])]
    if option.repeats or is_list:
        return [item for position, item in enumerate(items) if item not in items[:position]]
    return items[0]


def _as_number(value: object) -> object:
    """Anything else is left for the check of the option to refuse."""
    with suppress(ValueError):
        return float(str(value))
    return value


def _as_scalar(value: object, option: CommandOption) -> object:
    if option.value_type is str:
        return str(value)
    if isinstance(value, Integral) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return value
