"""How well a model predicts cases that it has not seen, beside a baseline and the straight line."""

from kaiki import Block, Cell, Note, Table, Text

from ..models.responses import Metrics
from .voice import Voice

MOST_KNOWN = 3


def is_useful(voice: Voice) -> bool:
    return voice.model.cross_validation.is_useful


def predicts_only_jointly(voice: Voice) -> bool:
    """Columns that overlap can predict well together while none is clear by itself."""
    model = voice.model
    # Errors that carry over down the rows flatter random folds.
    is_flattered = model.cross_validation.split == "random" and model.finding("autocorrelation") is not None
    return len(model.predictors) > 1 and is_useful(voice) and not (voice.kind.scores.is_slight or is_flattered)


def performance(voice: Voice) -> list[Block]:
    t, model = voice.t.beside(__file__), voice.model
    validation, frame = model.cross_validation, model.held_out.data.frame
    group = t.label(frame.groups.column) if frame.groups else ""
    method = t(f"split_{validation.split}", folds=len(model.held_out.split.folds), column=group)
    sampled = t("sampled", rows=frame.rows) if frame.rows < model.rows_used else ""
    verdict = t("little_use") if validation.beats_baseline and voice.kind.scores.is_slight else ""
    blocks: list[Block] = [Text(t.paragraph(method, sampled, *voice.kind.scores.sentences(), _known(voice), verdict))]
    if not validation.beats_baseline:
        key = "only_probabilities" if is_useful(voice) else "no_better"
        blocks.append(Note(t(key), t(f"{key}_title"), "caution", "" if is_useful(voice) else _remedy(voice)))
    return blocks


def _known(voice: Voice) -> str:
    """These scores take each period's own conditions, which a forecast has to guess."""
    if not voice.outlook:
        return ""
    from .forecast_scenario import is_dated

    guessed = {each.variable.name for each in voice.outlook.projector.assumptions if not is_dated(each)}
    names = [
        voice.factor(voice.variable(each.variable)) for each in voice.model.associations if each.variable in guessed
    ]
    key = "known" if len(names) <= MOST_KNOWN else "many_known"
    return voice.t.beside(__file__)(key, columns=names[:MOST_KNOWN]) if names else ""


def _remedy(voice: Voice) -> str:
    t, model = voice.t.beside(__file__), voice.model
    if model.finding("influential"):
        return t("remedy_fault")
    if len(model.predictors) == 1:
        return t("remedy_other")
    return t("remedy_fewer", option=t.option("features", ["COLUMN"]))


def contest(voice: Voice, straight: Metrics | None) -> Table:
    """The baseline, the straight line and the model on the same rows. `straight` is None if it is the model."""
    t, own, measures = voice.t.beside(__file__), voice.model.cross_validation, voice.kind.scores.measures
    entrants = {"straight_line": straight, "this_model": own} if straight else {"this_straight_model": own}
    rows: list[list[Cell]] = [[t(name), *measures(metrics).values.values()] for name, metrics in entrants.items()]
    values, baseline, formats, note = measures(own)
    return Table(t("contest"), [t("model"), *values], [baseline, *rows], formats, note)
