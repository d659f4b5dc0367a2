"""Two models side by side: what each finds, and how well each predicts the same held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

import msgspec

from kaiki import Block, Blocks, Data, Note, Source, Table, Text, Translator, internal, match_name

from . import model as searched
from .contests.entrants import check_entrants
from .contests.findings import findings_table
from .contests.scores import Obstacle, Scores, compare_scores
from .options import SearchOptions

BLOCKS = ("verdict", "scores", "findings")
STRAIGHT, SEARCHED = "straight", "searched"


class Options(SearchOptions):
    """`results_from` names the two models. With a model's options instead, its straight line is the first."""

    target: str = ""
    labels: dict[str, str | dict[Literal["ja", "en"], str]] = msgspec.field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    models: list[str]
    scores: Scores | None
    obstacle: Obstacle | None
    """Why the scores cannot be compared."""
    better: str | None
    """The model that clearly predicts better."""
    sources: Mapping[str, Source] = internal()
    options: Options = internal()


def compute(data: Data, options: Options, sources: Mapping[str, Source] | None = None) -> Result:
    has_stray_options = bool(sources) and options != Options(labels=options.labels)
    sources = sources or (_line_and_search(data, options) if options.target else {})
    check_entrants(sources, has_stray_options=has_stray_options)
    labels = {match_name(name, sources, "model"): label for name, label in options.labels.items()}
    options, names, (first, second) = msgspec.structs.replace(options, labels=labels), list(sources), sources.values()
    scores = (
        compare_scores(first.result.held_out, second.result.held_out) if first.data is second.data else "other_table"
    )
    if isinstance(scores, str):
        return Result(names, None, scores, None, sources, options)
    better = names[scores.difference.estimate < 0] if scores.difference.clear else None
    return Result(names, scores, None, better, sources, options)


def _line_and_search(data: Data, options: Options) -> dict[str, Source]:
    line = msgspec.structs.replace(options, search=False, curve=(), interact=())
    models = {STRAIGHT: searched.compute(data, line), SEARCHED: searched.compute(data, options)}

    def blocks(name: str, t: Translator) -> Mapping[str, list[Block]]:
        return searched.present(models[name], t.beside(searched.__file__))

    return {name: Source(model, partial(blocks, name), data) for name, model in models.items()}


def present(result: Result, t: Translator) -> Blocks:
    names = [_label(result, name, t) for name in result.models]
    findings = findings_table(list(result.sources.values()), names, t)
    if (scores := result.scores) is None:
        return {"verdict": Note(t(str(result.obstacle))), "findings": findings}
    return {
        "verdict": _verdict(result, scores, names, t),
        "scores": _scores(result, scores, names, t),
        "findings": findings,
    }


def _label(result: Result, name: str, t: Translator) -> str:
    default = t(name) if result.options.target else name
    label = result.options.labels.get(name, default)
    return label if isinstance(label, str) else label.get(t.language, default)


def _verdict(result: Result, scores: Scores, names: list[str], t: Translator) -> Text:
    if result.better is None:
        return Text(t("no_clear_difference", first=names[0], second=names[1], rows=scores.rows))
    (low, better), (high, worse) = sorted(zip((scores.first, scores.second), names, strict=True))
    return Text(t("better", better=better, worse=worse, share=1 - low / high, rows=scores.rows))


def _scores(result: Result, scores: Scores, names: list[str], t: Translator) -> Table:
    target, gap = result.sources[result.models[0]].result.target, scores.difference
    measure = t(scores.metric, target=t.axis(target) if scores.metric == "rmse" else t.bare_label(target))
    return Table(
        t("scores_caption", measure=measure),
        [t("model"), t("error"), t("low"), t("high")],
        [
            [names[0], scores.first, None, None],
            [names[1], scores.second, None, None],
            [t("difference", first=names[0], second=names[1]), gap.estimate, gap.ci_low, gap.ci_high],
        ],
        note=t.paragraph(t(f"split_{scores.split}"), t("same_folds" if scores.same_folds else "other_folds")),
    )
