"""Finds the plan of a generated report. It lives with the analyses, so that the engine names none of them."""

import importlib
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Protocol, cast

from ..core.contract import Options
from ..core.data import Data
from ..core.messages import Language
from ..core.terminal import TerminalMessages
from ..posts.registry import BUILT_IN

Values = Mapping[str, Any]
AddAnalysis = Callable[[str, dict[str, Any]], object]
ResultsOf = Callable[[str], Values]


class Plan(Protocol):
    """What analyses/plan provides."""

    Options: type[Options]
    message: TerminalMessages

    def usual_analyses(self, given: Values) -> list[str]: ...

    def choose_analyses(self, data: Data, given: Values, add: AddAnalysis, results_of: ResultsOf) -> str: ...

    def choose_predictor(self, data: Data, given: Values) -> tuple[str, dict[str, Any]]: ...

    def add_asked(self, asked: Iterable[str], chosen: Collection[str], add: AddAnalysis) -> None: ...

    def write_outline(
        self,
        names: Iterable[str],
        results_of: ResultsOf,
        leader: str,
        language: Language,
        *,
        asked: Collection[str],
        has_file: bool,
    ) -> str: ...


plan = cast(Plan, importlib.import_module(f"{BUILT_IN}.plan"))
