"""How well a model predicts cases that it has not seen, beside a baseline and the straight line."""

import numpy as np

from kaiki import Block, Cell, Note, Table, Text

from ..models.scores import Scores
from ..models.validation import Errors
from . import amounts
from .voice import Voice

# Removing this share of the squared error shortens the typical miss by under a tenth.
SLIGHT_GAIN = 0.15


def trust(voice: Voice) -> str:
    """The held-out score in one plain sentence."""
    validation = voice.model.cross_validation
    return _accuracy(voice, validation) if isinstance(validation, Scores) else _errors(voice, validation)


def is_useful(voice: Voice) -> bool:
    validation = voice.model.cross_validation
    return validation.beats_baseline or (isinstance(validation, Scores) and validation.better_probabilities)


def share(value: float, voice: Voice) -> str:
    """Only an exact fit may be called 100%."""
    is_plain = value < 0.99 or voice.model.fitted.fit.is_exact
    return voice.t.format(value, ".0%") if is_plain else voice.t.format(min(value, 0.999), ".1%")


def _errors(voice: Voice, errors: Errors) -> str:
    t = voice.t.beside(__file__)
    sizes = [0.0 if voice.model.fitted.fit.is_exact else errors.rmse, errors.baseline_rmse]
    digits = 2 if sizes[0] < 0.8 * sizes[1] else 3
    if voice.target.logged:
        error, baseline = (f"{amounts.significant(100 * np.expm1(min(size, 20)), digits)}%" for size in sizes)
    else:
        error, baseline = (voice.difference(amounts.significant(size, digits)) for size in sizes)
    key = "misses" if errors.beats_baseline else "misses_by_luck" if sizes[0] < sizes[1] else "misses_no_better"
    if errors.beats_baseline and errors.r_squared < SLIGHT_GAIN:
        key = "misses_slightly_less"
    return t(key, error=error, baseline=baseline, new=_unseen(voice), guess=t(f"guess_{errors.baseline}"))


def _unseen(voice: Voice) -> str:
    """What the model was tested on."""
    t, groups = voice.t.beside(__file__), voice.model.fitted.frame.groups
    return t(f"new_{voice.model.cross_validation.split}", column=t.label(groups.column) if groups else "")


def _accuracy(voice: Voice, scores: Scores) -> str:
    t, shares = voice.t.beside(__file__), (scores.accuracy, scores.baseline_accuracy)
    # A whole percentage would hide a small difference, or pass for all.
    spec = ".1%" if abs(shares[0] - shares[1]) < 0.02 or any(0.99 < each < 1 for each in shares) else ".0%"
    accuracy, baseline = (t.format(_short_of_one(each), spec) for each in shares)
    key = "accuracy" if scores.beats_baseline else "accuracy_by_luck" if shares[0] > shares[1] else "accuracy_no_better"
    return t(key, accuracy=accuracy, baseline=baseline, new=_unseen(voice))


def _short_of_one(value: float) -> float:
    """Only a perfect score may be rounded to one."""
    return value if value == 1 else min(value, 0.999)


def performance(voice: Voice) -> list[Block]:
    t, model = voice.t.beside(__file__), voice.model
    validation, frame = model.cross_validation, model.held_out.frame
    group = t.label(frame.groups.column) if frame.groups else ""
    sentences: list[str] = [t(f"split_{validation.split}", folds=len(model.held_out.split.folds), column=group)]
    sentences += [t("sampled", rows=frame.rows) if frame.rows < model.rows_used else "", trust(voice)]
    if isinstance(validation, Scores):
        sentences.append(_ranking(voice, validation))
    elif validation.beats_baseline and validation.baseline == "mean":
        sentences.append(t("explained", share=share(validation.r_squared, voice), target=t.label(model.target)))
    blocks: list[Block] = [Text(t.paragraph(*sentences))]
    if not validation.beats_baseline:
        key = "only_probabilities" if is_useful(voice) else "no_better"
        blocks.append(Note(t(key), t(f"{key}_title"), "caution", "" if is_useful(voice) else _remedy(voice)))
    return blocks


def _ranking(voice: Voice, scores: Scores) -> str:
    t = voice.t.beside(__file__)
    if scores.auc is None:
        return ""
    auc = t.format(_short_of_one(scores.auc), ".3f" if 0.99 < scores.auc < 1 else ".2f")
    return t("auc" if len(voice.target.classes) == 2 else "auc_several", auc=auc, event=voice.class_name(1))


def _remedy(voice: Voice) -> str:
    t, model = voice.t.beside(__file__), voice.model
    if model.finding("influential"):
        return t("remedy_fault")
    if len(model.predictors) == 1:
        return t("remedy_other")
    return t("remedy_fewer", option=t.option("features", model.predictors[:1]))


def contest(voice: Voice, straight: Errors | Scores | None) -> Table:
    """The baseline, the straight line and the model on the same rows. `straight` is None if it is the model."""
    t, own = voice.t.beside(__file__), voice.model.cross_validation
    entrants = {"straight_line": straight, "this_model": own} if straight else {"this_straight_model": own}
    rows: list[list[Cell]] = [[t(name), *_measures(scores)[1]] for name, scores in entrants.items()]
    keys, _, baseline = _measures(own)
    rows.insert(0, [t(f"row_{own.baseline if isinstance(own, Errors) else 'commonest'}"), *baseline])
    formats = {1: ".1%", 2: ".4f", 3: ".3f"} if voice.target.classes else {2: ".1%"}
    note = t("logged_error", target=t.label(voice.model.target)) if voice.target.logged else ""
    return Table(t("contest"), [t("model"), *map(t, keys)], rows, formats, note)


def _measures(scores: Errors | Scores) -> tuple[list[str], list[Cell], list[Cell]]:
    """Their names, the model's values and the baseline's."""
    if isinstance(scores, Errors):
        return ["rmse", "reduction"], [scores.rmse, scores.r_squared], [scores.baseline_rmse, 0.0]
    baseline: list[Cell] = [scores.baseline_accuracy, scores.baseline_log_loss, 0.5]
    return ["share_right", "log_loss", "area"], [scores.accuracy, scores.log_loss, scores.auc], baseline


def confusion(voice: Voice, scores: Errors | Scores | None, key: str = "confusion") -> Table | None:
    if not isinstance(scores, Scores):
        return None
    t = voice.t.beside(__file__)
    names = [voice.class_name(index) for index in range(len(voice.target.classes))]
    rows: list[list[Cell]] = [[name, *counts] for name, counts in zip(names, scores.confusion, strict=True)]
    header = [t("actual"), *(t("predicted_as", level=name) for name in names)]
    rule = t("rule_binary", event=names[1]) if len(names) == 2 else t("rule_several")
    note = t.paragraph(t("correct", correct=scores.correct, rows=scores.rows, accuracy=scores.accuracy), rule)
    return Table(t(key), header, rows, note=note)
