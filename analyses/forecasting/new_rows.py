"""Predictions for new rows: the forecast where they lie after the end of a series, and otherwise the model's own."""

from dataclasses import replace

import numpy as np
import pandas as pd

from kaiki import Data, TerminalMessages

from ..models import prediction
from ..models.searched import SearchedModel
from ..models.unit_levels import unit_codes
from ..numerics.arrays import Integers, Mask
from .outlook import Outlook, outlook_of

message = TerminalMessages(__file__)


def predict(model: SearchedModel, data: Data) -> pd.DataFrame:
    """The time and the unit of each row follow its prediction, range and note."""
    outlook, is_future, parts = outlook_of(model), np.zeros(len(data.frame), dtype=bool), []
    if outlook and set(model.time) <= set(data.columns):
        indexes = outlook.series.periods.indexes(data)
        if (is_future := indexes >= outlook.series.length).any():
            forecasts = _forecast(model, outlook, _rows(data, is_future), indexes[is_future].astype(np.intp))
            parts.append(forecasts.set_axis(np.flatnonzero(is_future)))
    if not is_future.all():
        parts.append(prediction.predict(model, _rows(data, ~is_future)).set_axis(np.flatnonzero(~is_future)))
    predictions = pd.concat(parts).sort_index()
    timeline = model.fit.frame.timeline
    echoed = [*model.time, model.group or (timeline.series_column if timeline else None)]
    for name in (name for name in echoed if name in data.columns and name not in predictions):
        predictions[name] = data.frame[name].reset_index(drop=True)
    return predictions


def _rows(data: Data, chosen: Mask) -> Data:
    return data if chosen.all() else replace(data, frame=data.frame[chosen])


def _forecast(model: SearchedModel, outlook: Outlook, data: Data, indexes: Integers) -> pd.DataFrame:
    """A column that is absent or empty takes the values that the page assumes."""
    series, variables = outlook.series, outlook.projector.adjustment.variables
    frame = data.frame.assign(**{each.column: np.nan for each in variables if each.column not in data.columns})
    cases, _, flags, _ = prediction.as_cases(variables, frame, notes_gaps=False)
    missing = {each.name: frame[each.column].isna().to_numpy() for each in variables}
    flags |= {message("note_assumed", column=name): rows for name, rows in missing.items()}
    units: Integers = np.zeros(len(indexes), dtype=np.intp)
    if column := series.unit_column:
        units = unit_codes(series.units, frame.get(column), len(indexes))
        flags[message("note_new_unit", column=column)] = units < 0
    flags[message("note_closed")] = series.closures.covers(series.at(indexes))
    flags[message("note_far")] = indexes - series.length >= series.length
    ranges = outlook.of_cases(indexes, units, cases, missing)
    return pd.DataFrame({**ranges._asdict(), "note": prediction.notes_of(flags, len(indexes))})
