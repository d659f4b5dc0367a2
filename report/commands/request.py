"""The options of `kaiki report` and `kaiki add`, and the post that they ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from ..core.data import Data
from ..core.errors import InputError, suggest
from ..core.formatting import shell_word
from ..core.messages import LANGUAGES, Language
from ..core.reading_options import ReadOptions
from ..core.toml_files import convert
from ..posts.settings import ColumnSettings

MODELS = {"linear": "ols", "logistic": "logistic"}
MAX_HUES = 6
LIST_FLAGS = {"features": "-x", "exclude": "--exclude", "log": "--log", "positive": "--positive"}


@dataclass(frozen=True)
class Request:
    target: str | None
    model: str | None
    model_options: dict[str, Any]
    """Only those that differ from the defaults."""
    categorical: list[str]
    reading: dict[str, Any]
    languages: list[Language]

    @property
    def read_options(self) -> ReadOptions:
        return convert(self.reading, ReadOptions, "Options")

    @property
    def columns(self) -> dict[str, ColumnSettings]:
        return {name: ColumnSettings(type="category") for name in self.categorical}

    def analyses(self, data: Data) -> dict[str, dict[str, Any]]:
        """The [analyses] of post.toml."""
        if self.target is None:
            return {"describe": {}, "pairplot": {}, "heatmap": {}}
        target = data.column(self.target)
        values = data.frame[target.name]
        two_valued = target.type != "number" or not ((values > values.min()) & (values < values.max())).any()
        model = MODELS[self.model or ("logistic" if two_valued or "positive" in self.model_options else "linear")]
        if model == "ols" and "positive" in self.model_options:
            raise InputError("--positive names the event of a logistic model, so it does not go with --model linear.")
        options, about = {"target": target.name, **self.model_options}, {"target": target.name}
        hue = {"hue": target.name} if model == "logistic" and values.nunique() <= MAX_HUES else {}
        # The model comes first, so that a mistake in its options is found before any other work.
        analyses = {model: options, "describe": {}, "pairplot": about | hue, "heatmap": about}
        return analyses | ({"sklearn_comparison": dict(options)} if model == "ols" else {})

    def command(self, file: str) -> str:
        pairs = [("-y", self.target), ("--model", self.model), *(("--categorical", name) for name in self.categorical)]
        pairs += [(flag, value) for key, flag in LIST_FLAGS.items() for value in self.model_options.get(key, ())]
        pairs += [("--reference", f"{name}={level}") for name, level in self.model_options.get("reference", {}).items()]
        pairs += [("--skip-row", row) for row in self.model_options.get("skip_rows", ())]
        pairs += [(f"--{key.replace('_', '-')}", value) for key, value in self.reading.items()]
        words = ["kaiki", "report", f"./{file}" if file.startswith("-") else file]
        words += [str(word) for pair in pairs if pair[1] is not None for word in pair]
        return " ".join(map(shell_word, words + ["--no-intercept"] * ("intercept" in self.model_options)))


def make_request(
    *,
    target: str | None,
    features: Sequence[str],
    exclude: Sequence[str],
    categorical: Sequence[str],
    log: Sequence[str],
    positive: Sequence[str | int] | str | int,
    reference: Mapping[str, str | int],
    skip_rows: Sequence[int],
    model: str | None,
    intercept: bool,
    reading: Mapping[str, Any],
    languages: Sequence[str],
) -> Request:
    options: dict[str, Any] = {
        "features": _texts(features),
        "exclude": _texts(exclude),
        "log": _texts(log),
        "positive": _texts(positive),
        "reference": {str(name): str(level) for name, level in reference.items()},
        "skip_rows": [int(row) for row in skip_rows],
    }
    options = {key: value for key, value in options.items() if value} | ({} if intercept else {"intercept": False})
    if target is None and (options or model):
        raise InputError("These options shape a model, and a model needs a target. Add -y COLUMN.")
    if model is not None and model not in MODELS:
        raise InputError(f'There is no model "{model}". {suggest(model, MODELS)}')
    for language in _texts(languages):
        if language not in LANGUAGES:
            raise InputError(f'There is no language "{language}". Choose from: {", ".join(LANGUAGES)}.')
    return Request(
        target=None if target is None else str(target),
        model=model,
        model_options=options,
        categorical=_texts(categorical),
        reading={key: value for key, value in reading.items() if value is not None},
        languages=msgspec.convert(_texts(languages), list[Language]),
    )


def _texts(values: Sequence[str | int] | str | int) -> list[str]:
    return list(dict.fromkeys(map(str, [values] if isinstance(values, str | int) else values)))
