"""Finds the plan of a generated report. It lives with the analyses, so that the engine names none of them."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any, Protocol, cast

from ..core.contract import Options
from ..core.data import Data
from ..core.terminal import TerminalMessages
from ..posts.registry import BUILT_IN

Values = Mapping[str, Any]


class Plan(Protocol):
    """What analyses/plan provides."""

    Options: type[Options]
    message: TerminalMessages

    def choose_analyses(self, data: Data, given: Values, run: Callable[[str, dict[str, Any]], Values]) -> str: ...

    def choose_predictor(self, data: Data, given: Values) -> tuple[str, dict[str, Any]]: ...

    def slow_imports(self, given: Values, *, draws: bool) -> list[str]: ...

    def write_outline(self, results: Values, leader: str, language: str) -> str: ...


plan = cast(Plan, importlib.import_module(f"{BUILT_IN}.plan"))
