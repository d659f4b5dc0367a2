"""Finds analyses by file name: the built-in ones, then those in a blog's analyses/ folder."""

import dataclasses
import importlib
import importlib.util
import inspect
import typing
from contextlib import AbstractContextManager
from pathlib import Path
from types import ModuleType

from msgspec import Struct
from propcache import cached_property

from ..core.contract import INTERNAL, Options
from ..core.errors import InputError, suggest
from ..core.messages import Catalog
from ..core.terminal import TerminalMessages
from ..core.toml_files import parse_toml, read_text
from .user_code import import_fresh, located_in

BUILT_IN = "kaiki.analyses"
SAME_OPTIONS = "same_options_as"
"""If an analysis declares this option, it receives the name of the analysis whose options it took unchanged."""
message = TerminalMessages(__file__)


class Analysis(Struct, frozen=True, dict=True):
    """The module is imported on first use, so that a cached build loads no numeric library."""

    path: Path
    built_in: bool

    @property
    def name(self) -> str:
        return self.path.stem

    def running(self) -> AbstractContextManager[None]:
        return located_in(None if self.built_in else self.path.parent, "analyses")

    @cached_property
    def module(self) -> ModuleType:
        with self.running():
            module = importlib.import_module(f"{BUILT_IN}.{self.name}") if self.built_in else import_fresh(self.path)
        for function in ("compute", "present"):
            if not callable(getattr(module, function, None)):
                raise InputError(message("no_function", file=f"analyses/{self.path.name}", function=function))
        return module

    @property
    def summary(self) -> str:
        return (self.module.__doc__ or "").strip().partition("\n")[0]

    @property
    def options(self) -> type[Options]:
        declared = getattr(self.module, "Options", Options)
        if not (isinstance(declared, type) and issubclass(declared, Options)):
            raise InputError(f"analyses/{self.path.name}: {message('bad_options_class')}")
        return declared

    @property
    def blocks(self) -> list[str]:
        return list(getattr(self.module, "BLOCKS", ()))

    @property
    def needs_table(self) -> bool:
        return bool(getattr(self.module, "NEEDS_TABLE", True))

    @property
    def takes_results(self) -> bool:
        return "sources" in inspect.signature(self.module.compute).parameters

    @property
    def values(self) -> list[str]:
        result = typing.get_type_hints(self.module.compute).get("return")
        fields = dataclasses.fields(result) if dataclasses.is_dataclass(result) else ()
        return [field.name.rstrip("_") for field in fields if INTERNAL not in field.metadata]

    @cached_property
    def sentences(self) -> Catalog:
        beside = self.path.with_suffix(".toml")
        where = f"analyses/{beside.name}"
        written = parse_toml(read_text(beside, where), where) if beside.is_file() else {}
        sentences = {**written, **getattr(self.module, "SENTENCES", {})}
        for key, versions in sentences.items():
            if not isinstance(versions, dict):
                raise InputError(f"analyses/{self.path.name}: {message('sentence_needs_versions', name=key)}")
        return sentences


class Registry:
    def __init__(self, folder: Path | None = None) -> None:
        spec = importlib.util.find_spec(BUILT_IN)
        assert spec and spec.origin
        self.analyses = {
            path.stem: Analysis(path, built_in)
            for place, built_in in ((Path(spec.origin).parent, True), (folder, False))
            if place
            for path in sorted(place.glob("*.py"))
            if not path.name.startswith(("_", "."))
        }

    def find(self, name: str) -> Analysis:
        if name not in self.analyses:
            raise InputError(message("unknown_analysis", name=name, hint=suggest(name, self.analyses)))
        return self.analyses[name]
