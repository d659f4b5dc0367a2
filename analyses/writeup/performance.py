"""How well a model predicts cases that it has not seen, beside a baseline and the straight line."""

import numpy as np

from kaiki import SMALLEST_GROUP, Block, Cell, Note, Table, Text

from ..models.responses import Metrics
from ..models.responses.class_metrics import ClassMetrics
from ..models.responses.durations import DurationMetrics
from ..models.responses.numbers import NumberMetrics
from . import amounts, targets
from .cases import counted
from .voice import Voice

# Removing this share of the squared error shortens the typical miss by under a tenth.
SLIGHT_GAIN = 0.15
CYCLES = {24: "last_day", 7: "last_week", 52: "last_year", 12: "last_year", 4: "last_year"}
# Of two classes, one is rare under this share.
RARE_SHARE = 0.35


def trust(voice: Voice) -> str:
    """The held-out score in one plain sentence."""
    validation = voice.model.cross_validation
    if isinstance(validation, ClassMetrics):
        return _accuracy(voice, validation)
    if isinstance(validation, DurationMetrics):
        key = "ordering" if validation.beats_baseline else "ordering_no_better"
        return voice.t.beside(__file__)(key, share=validation.concordance, new=_unseen(voice))
    assert isinstance(validation, NumberMetrics)
    return _errors(voice, validation)


def is_useful(voice: Voice) -> bool:
    return voice.model.cross_validation.is_useful


def share(value: float, voice: Voice) -> str:
    """Only an exact fit may be called 100%."""
    is_plain = value < 0.99 or voice.model.fit.is_exact
    return voice.t.format(value, ".0%") if is_plain else voice.t.format(min(value, 0.999), ".1%")


def _errors(voice: Voice, errors: NumberMetrics) -> str:
    t = voice.t.beside(__file__)
    sizes = [0.0 if voice.model.fit.is_exact else errors.rmse, errors.baseline_rmse]
    digits = 2 if sizes[0] < 0.8 * sizes[1] else 3
    if voice.target.logged:
        error, baseline = (f"{amounts.significant(100 * np.expm1(min(size, 20)), digits)}%" for size in sizes)
    else:
        error, baseline = (voice.difference(amounts.significant(voice.scale * size, digits)) for size in sizes)
    key = "misses" if errors.beats_baseline else "misses_by_luck" if sizes[0] < sizes[1] else "misses_no_better"
    if errors.beats_baseline and errors.r_squared < SLIGHT_GAIN:
        key = "misses_slightly_less"
    return t(key, error=error, baseline=baseline, new=_unseen(voice), guess=t(f"guess_{_baseline(voice, errors)}"))


def _baseline(voice: Voice, errors: NumberMetrics) -> str:
    """The previous cycle goes by its everyday name, where it has one."""
    timeline = voice.model.fit.frame.timeline
    cycle = timeline.period if timeline and timeline.is_date and errors.baseline == "last_season" else None
    return CYCLES.get(cycle or 0, errors.baseline)


def _unseen(voice: Voice) -> str:
    """What the model was tested on."""
    t, groups = voice.t.beside(__file__), voice.model.fit.frame.groups
    return t(f"new_{voice.model.cross_validation.split}", column=t.label(groups.column) if groups else "")


def _accuracy(voice: Voice, metrics: ClassMetrics) -> str:
    t, shares = voice.t.beside(__file__), (metrics.accuracy, metrics.baseline_accuracy)
    # A whole percentage would hide a small difference, or pass for all.
    spec = ".1%" if abs(shares[0] - shares[1]) < 0.02 or any(0.99 < each < 1 for each in shares) else ".0%"
    accuracy, baseline = (t.format(_short_of_one(each), spec) for each in shares)
    key = (
        "accuracy" if metrics.beats_baseline else "accuracy_by_luck" if shares[0] > shares[1] else "accuracy_no_better"
    )
    return t(key, accuracy=accuracy, baseline=baseline, new=_unseen(voice), usual=_usual(voice))


def _usual(voice: Voice) -> str:
    return voice.class_name(int(voice.target.counts.argmax()))


def _short_of_one(value: float) -> float:
    """Only a perfect score may be rounded to one."""
    return value if value == 1 else min(value, 0.999)


def performance(voice: Voice) -> list[Block]:
    t, model = voice.t.beside(__file__), voice.model
    validation, frame = model.cross_validation, model.held_out.data.frame
    group = t.label(frame.groups.column) if frame.groups else ""
    method = t(f"split_{validation.split}", folds=len(model.held_out.split.folds), column=group)
    sentences = [method, t("sampled", rows=frame.rows) if frame.rows < model.rows_used else "", trust(voice)]
    if isinstance(validation, ClassMetrics):
        sentences += [_missed(voice, validation), "" if model.fit.is_searched else _ranking(voice, validation)]
    elif isinstance(validation, NumberMetrics) and validation.beats_baseline and validation.baseline == "mean":
        sentences.append(
            t(
                "explained",
                share=share(validation.r_squared, voice),
                target=targets.subject(voice) or t.label(model.target),
            )
        )
    blocks: list[Block] = [Text(t.paragraph(*sentences))]
    if not validation.beats_baseline:
        key = "only_probabilities" if is_useful(voice) else "no_better"
        blocks.append(Note(t(key), t(f"{key}_title"), "caution", "" if is_useful(voice) else _remedy(voice)))
    return blocks


def _missed(voice: Voice, metrics: ClassMetrics) -> str:
    """A high accuracy can hide that most cases of a rare class are missed."""
    totals = [sum(row) for row in metrics.confusion]
    rare = totals.index(min(totals))
    if not SMALLEST_GROUP <= totals[rare] < RARE_SHARE * metrics.rows * 2 / len(totals):
        return ""
    t, found = voice.t.beside(__file__), metrics.confusion[rare][rare]
    event = t.label(voice.model.target) if voice.is_yes and rare else voice.class_name(rare)
    key = "none_missed" if found == totals[rare] else "missed" if found else "all_missed"
    # Japanese repeats the counter, where English names the cases once.
    parts = {"found": found, "missed": totals[rare] - found}
    counts = {name: counted(voice, count) if t.language == "ja" else count for name, count in parts.items()}
    return t(key, event=event, total=counted(voice, totals[rare]), **counts)


def _ranking(voice: Voice, metrics: ClassMetrics) -> str:
    t = voice.t.beside(__file__)
    if metrics.auc is None:
        return ""
    auc = t.format(_short_of_one(metrics.auc), ".3f" if 0.99 < metrics.auc < 1 else ".2f")
    return t("auc" if len(voice.target.classes) == 2 else "auc_several", auc=auc, event=voice.class_name(1))


def _remedy(voice: Voice) -> str:
    t, model = voice.t.beside(__file__), voice.model
    if model.finding("influential"):
        return t("remedy_fault")
    if len(model.predictors) == 1:
        return t("remedy_other")
    return t("remedy_fewer", option=t.option("features", ["COLUMN"]))


def contest(voice: Voice, straight: Metrics | None) -> Table:
    """The baseline, the straight line and the model on the same rows. `straight` is None if it is the model."""
    t, own = voice.t.beside(__file__), voice.model.cross_validation
    entrants = {"straight_line": straight, "this_model": own} if straight else {"this_straight_model": own}
    rows: list[list[Cell]] = [[t(name), *_measures(metrics, voice.scale)[1]] for name, metrics in entrants.items()]
    keys, _, baseline = _measures(own, voice.scale)
    guess = own.baseline if isinstance(own, NumberMetrics) else "commonest" if voice.target.classes else "same_risk"
    rows.insert(0, [t(f"row_{guess}"), *baseline])
    formats = {2: ".1%"} if isinstance(own, NumberMetrics) else {1: ".1%", 2: ".4f", 3: ".3f"}
    note = t("logged_error", target=t.label(voice.model.target)) if voice.target.logged else ""
    note = note if voice.model.fit.frame.exposure is None else t("weighted_error", target=voice.measured())
    return Table(t("contest"), [t("model"), *map(t, keys)], rows, formats, note)


def _measures(metrics: Metrics, scale: int) -> tuple[list[str], list[Cell], list[Cell]]:
    """Their names, the model's values and the baseline's."""
    if isinstance(metrics, NumberMetrics):
        return ["rmse", "reduction"], [scale * metrics.rmse, metrics.r_squared], [scale * metrics.baseline_rmse, 0.0]
    if isinstance(metrics, DurationMetrics):
        own: list[Cell] = [metrics.concordance, metrics.partial_loss]
        return ["concordance", "partial_loss"], own, [0.5, metrics.baseline_partial_loss]
    assert isinstance(metrics, ClassMetrics)
    baseline: list[Cell] = [metrics.baseline_accuracy, metrics.baseline_log_loss, 0.5]
    return ["share_right", "log_loss", "area"], [metrics.accuracy, metrics.log_loss, metrics.auc], baseline


def confusion(voice: Voice, metrics: Metrics | None, key: str = "confusion") -> Table | None:
    if not isinstance(metrics, ClassMetrics):
        return None
    t = voice.t.beside(__file__)
    names = [voice.class_name(index) for index in range(len(voice.target.classes))]
    rows: list[list[Cell]] = [[name, *counts] for name, counts in zip(names, metrics.confusion, strict=True)]
    header = [t("actual"), *(t("predicted_as", level=name) for name in names)]
    rule = t("rule_binary", event=names[1]) if len(names) == 2 else t("rule_several")
    note = t.paragraph(t("correct", correct=metrics.correct, rows=metrics.rows, accuracy=metrics.accuracy), rule)
    return Table(t(key), header, rows, note=note)
