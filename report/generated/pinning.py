"""Writes out what Kaiki chose for a new post, so that a later table cannot change what its numbers mean."""

from typing import Any

from ..core.data import Data
from ..core.errors import InputError
from ..core.toml_files import convert_keys
from ..posts.post import OPTIONS_FROM, Post
from ..posts.runs import Run

# Each of these options has a result of the same name, and is turned off by false.
ROLES = ("weights", "sampling_weights", "exposure", "event")
# These are never turned off, since the intervals must allow for repeats that a later table brings.
ONLY_IF_FOUND = ("group", "time", "horizon")
MODEL_OF_FAMILY = {"multinomial": "logistic"}


def pinned_analyses(post: Post, data: Data) -> dict[str, dict[str, Any]]:
    """The [analyses] of post.toml. One that takes its options from another repeats only what differs."""
    analyses: dict[str, dict[str, Any]] = {}
    in_force: dict[str, dict[str, Any]] = {}
    for name, run in post.runs.items():
        own = post.settings.analyses[name]
        inherited, choices = in_force.get(own.get(OPTIONS_FROM, ""), {}), _choices(run, data)
        pins = {option: value for option, value in choices.items() if _can_be_given(run, option, value)}
        analyses[name] = own | {option: value for option, value in pins.items() if inherited.get(option) != value}
        in_force[name] = inherited | pins
    return analyses


def _choices(run: Run, data: Data) -> dict[str, Any]:
    """The value of each option that would repeat what the analysis chose.

    Curves and interactions are left to the search. Asked for, they would count as known before the data were seen,
    and flatter the held-out error. The post's record watches them instead.
    """
    values = run.outcome.values
    if "comparisons" not in values:
        return {}
    positive = values.get("positive", []) if len(values.get("classes", ())) == 2 else []
    return {
        "model": MODEL_OF_FAMILY.get(values["family"], values["family"]),
        "positive": positive if all(_is_level(level, values["target"], data) for level in positive) else None,
        **{role: values[role] or False for role in ROLES if role in values},
        **{option: _as_typed(values.get(option)) for option in ONLY_IF_FOUND},
        "reference": _given(run, "reference", data) | _references(values["references"], data),
        "step": _given(run, "step", data) | _steps(values["comparisons"], data),
    }


def _can_be_given(run: Run, option: str, value: object) -> bool:
    """An analysis may lack the option, or choose a value that the option does not take."""
    try:
        convert_keys({option: value}, run.analysis.options)
    except InputError:
        return False
    return value not in (None, [], {})


def _given(run: Run, option: str, data: Data) -> dict[str, Any]:
    return {data.column(name).name: value for name, value in run.given.get(option, {}).items()}


def _references(references: dict[str, str], data: Data) -> dict[str, str]:
    return {name: level for name, level in references.items() if _is_level(level, name, data)}


def _steps(comparisons: list[dict[str, Any]], data: Data) -> dict[str, float]:
    steps = {each["column"]: each["step"] for each in comparisons if each["kind"] == "step" and each["step"]}
    return {name: _as_typed(step) for name, step in steps.items() if name in data.names("number")}


def _as_typed(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _is_level(level: str, column: str, data: Data) -> bool:
    """A withheld column's levels stay out of post.toml, and a pooled level is none of the table's own."""
    return column in data.names("category") and level in data.frame[column].cat.categories
