"""What the target really is, and the columns that go with it. This is settled before the other columns' roles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from kaiki import Data, InputError, TerminalMessages, match_name, written_option

from ..numerics.arrays import Floats, Mask
from ..numerics.columns import level_codes
from ..options import SearchOptions
from .counts import find_weights
from .events import Event, find_duration, find_event, find_uneven_watch, later_columns, named_event
from .exposures import Exposure, find_exposure, is_stored_share, named_exposure, says_rate
from .role import Role
from .sampling import find_sampling_weights
from .scales import Steps, find_steps, named_steps
from .sizes import PerResident, predictors_per_resident, shared_size

message = TerminalMessages(__file__)


@dataclass(frozen=True)
class Measure:
    """With nothing set, the target is a plain number or class, and every case counts alike."""

    family: str | None = None
    """The family that such a target needs."""
    exposure: Exposure | None = None
    event: Event | None = None
    steps: Steps | None = None
    sampling_weights: str | None = None
    duration: str | None = None
    """Where the target is itself an event, the column that says how long it took to come."""
    uneven_watch: str | None = None
    """Where the target is itself an event, the column that shows some rows to have had less time for it."""
    outcomes: tuple[Role, ...] = ()
    """The columns that give away the count behind a rate, or how a duration ended."""
    per_resident: PerResident | None = None
    """The predictors that are divided by the population."""

    @property
    def kind(self) -> str | None:
        """What the results call it."""
        kinds = {"poisson": "rate", "binomial": "share", "ordinal": "scale", "duration": "duration"}
        return kinds[self.family] if self.family else "numbered" if self.steps else None

    @property
    def roles(self) -> list[Role]:
        """Those of the columns that go with the target."""
        roles = [Role(self.sampling_weights, "sampling_weight", "survey")] if self.sampling_weights else []
        roles += [Role(self.event.column, "event", "ending")] if self.event else []
        if exposure := self.exposure:
            roles.append(Role(exposure.column, "exposure", "failures" if exposure.is_failures else "denominator"))
            roles += [Role(name, "outcome", "formula") for name in exposure.parts]
        return [*roles, *self.outcomes]

    @property
    def needed(self) -> list[str]:
        """The columns without which a row cannot be used."""
        return [role.column for role in self.roles if role.role != "outcome"]

    def prepare(self, data: Data, target: str) -> Data:
        """The table with its target as the model takes it, and a gap wherever a row cannot count."""
        data = self.divide(data)
        if not (self.kind or self.sampling_weights):
            return data
        frame, column = data.frame.copy(deep=False), data.columns[target]
        if exposure := self.exposure:
            frame[target], frame[exposure.column] = exposure.rates(data, target), exposure.sizes(data, target)
        if self.steps and self.family == "ordinal":
            frame[target] = frame[target].mask(frame[target].isin(self.steps.off_scale))
        elif self.steps:
            numbers = dict(zip(self.steps.levels, self.steps.numbers, strict=True))
            frame[target] = frame[target].map(numbers).astype(np.float64)
            column = replace(column, type="number", ordered=False, plain_order=())
        if name := self.sampling_weights:
            frame[name] = frame[name].where(frame[name] > 0)
        return replace(data, frame=frame, columns={**data.columns, target: column})

    def divide(self, data: Data) -> Data:
        """The table, or new rows, with the predictors that share a size taken for each resident."""
        return self.per_resident.divide(data) if self.per_resident else data

    def without_columns(self, data: Data) -> Data:
        """The table for the other rules, which must not see the columns that go with the target."""
        gone = {role.column for role in self.roles}
        columns = {name: column for name, column in data.columns.items() if name not in gone}
        return replace(data, frame=data.frame[list(columns)], columns=columns) if gone else data

    def exposure_in(self, prepared: Data, rows: Mask) -> Floats | None:
        return prepared.frame[self.exposure.column].to_numpy()[rows] if self.exposure else None

    def sampling_weights_in(self, prepared: Data, rows: Mask, counts: Floats | None) -> Floats | None:
        if not self.sampling_weights:
            return None
        weights = prepared.frame[self.sampling_weights].to_numpy()[rows]
        return np.asarray(weights / np.average(weights, weights=counts))


PLAIN = Measure()


def find_measure(data: Data, options: SearchOptions, required: Sequence[str] = ()) -> Measure:
    """A column that any other option names, or that is `required` as a predictor, keeps its place."""
    target = options.target
    named = {name: _named(data, options, name, required) for name in ("exposure", "event", "sampling_weights")}
    counted_by = find_weights(data, target, options.weights, (*options.features, *filter(None, named.values())))
    data = data.protected(counted_by)
    if data.columns[target].private or not data.frame[target].count():
        return PLAIN
    for option, name in named.items():
        if name and (data.columns[name].private or not data.frame[name].count()):
            raise InputError(message("unusable", column=name, option=written_option(option, name)))
    if isinstance(options.weights, str) and counted_by:
        _refuse_counted_rate(data, target, counted_by)
    taken = {target, counted_by, *options.exclude, *_predictors(data, options, required), *named.values()}
    free = [name for name, column in data.columns.items() if not (column.private or name in taken)]
    free = [name for name in free if data.frame[name].count()]
    numbers = [name for name in free if data.columns[name].type == "number"]
    weights = named["sampling_weights"]
    if weights and data.frame[weights].min() < 0:
        raise InputError(message("negative_weights", column=weights))
    if options.sampling_weights is True:
        weights = find_sampling_weights(data, target, numbers)
    measure = _of_target(data, options, named["exposure"], named["event"], [name for name in free if name != weights])
    _check(options, measure)
    if measure.event:
        later = later_columns(data, target, measure.event, [name for name in free if name != weights])
        measure = replace(measure, outcomes=tuple(Role(name, "outcome", "sibling") for name in later))
    if options.per_resident and not counted_by:
        unchanged = {target, weights, *options.exclude, *options.categorical, *(role.column for role in measure.roles)}
        names = [name for name in data.columns if name not in unchanged]
        exposure = measure.exposure.column if measure.exposure else None
        names = [name for name in names if not options.features or name in (*options.features, *required)]
        measure = replace(measure, per_resident=predictors_per_resident(data, target, exposure, names))
    if not measure.kind:
        measure = replace(measure, duration=find_duration(data, target), uneven_watch=find_uneven_watch(data, target))
    return replace(measure, sampling_weights=weights)


def _of_target(data: Data, options: SearchOptions, exposure: str | None, event: str | None, free: list[str]) -> Measure:
    target, model = options.target, options.model
    positive = [
        str(level) for level in (options.positive if isinstance(options.positive, tuple) else [options.positive])
    ]
    if model == "ordinal":
        levels = level_codes(data.frame[target])[1]
        return Measure(model, steps=named_steps(data, target, [match_name(each, levels, "class") for each in positive]))
    if data.columns[target].type != "number":
        steps = find_steps(data, target) if model != "logistic" and not positive else None
        if steps and steps.numbers:
            return Measure(steps=steps)
        return Measure("ordinal", steps=steps) if steps and not model and options.intercept else PLAIN
    if target in options.log:
        return PLAIN
    if event and model in (None, "duration"):
        return Measure("duration", event=named_event(data, target, event, positive))
    is_open = not (model or positive or exposure) and options.intercept
    if options.event is True and (is_open or model == "duration") and (found := find_event(data, target, free)):
        return Measure("duration", event=named_event(data, target, found.column, positive))
    if model not in (None, "poisson", "binomial") or positive:
        return PLAIN
    # Without a duration, a horizon asks for a forecast, which is of the count itself.
    if not exposure and options.exposure is True and not options.horizon:
        numbers = [name for name in free if data.columns[name].type == "number"]
        if (seen := find_exposure(data, target, numbers)) and not model:
            return Measure("binomial" if seen.is_trials else "poisson", seen)
        exposure = seen.column if seen else shared_size(data, target, numbers)
    if not exposure:
        return PLAIN
    asked = named_exposure(data, target, exposure, model)
    return Measure(model or ("binomial" if asked.is_trials else "poisson"), asked)


def _predictors(data: Data, options: SearchOptions, required: Sequence[str]) -> set[str]:
    others = [*options.step, *([options.group] if isinstance(options.group, str) else [])]
    others += options.time if isinstance(options.time, tuple) else []
    return {*options.features, *required, *options.log, *options.categorical, *options.reference} | {
        data.column(name).name for name in others
    }


def _named(data: Data, options: SearchOptions, option: str, required: Sequence[str]) -> str | None:
    if not isinstance(asked := getattr(options, option), str):
        return None
    column, written = data.column(asked), written_option(option, asked)
    rivals = (
        getattr(options, other) for other in ("exposure", "event", "sampling_weights", "weights") if other != option
    )
    taken = {options.target, *_predictors(data, options, required)}
    if column.name in taken | {data.column(name).name for name in rivals if isinstance(name, str)}:
        raise InputError(message("named_twice", column=column.name, option=written))
    if option != "event" and column.type != "number":
        raise InputError(message("unusable", column=column.name, option=written))
    return column.name


def _refuse_counted_rate(data: Data, target: str, counted_by: str) -> None:
    """Each of a rate's cases would seem to have exactly that rate, and the intervals would be far too narrow."""
    values = data.frame[target]
    if data.columns[target].type != "number" or values.nunique() <= 2:
        return
    is_rate = says_rate(data, target) and ((values.max() <= 100 and data.columns[target].unit) or (values % 1).any())
    if is_rate or is_stored_share(data, target, counted_by):
        weights, exposure = (written_option(name, counted_by) for name in ("weights", "exposure"))
        raise InputError(message("counted_rate", column=target, weights=weights, exposure=exposure))


def _check(options: SearchOptions, measure: Measure) -> None:
    """An option that was given must have had its effect."""
    for option in ("exposure", "event"):
        if isinstance(asked := getattr(options, option), str) and not getattr(measure, option):
            raise InputError(message(f"{option}_unused", option=written_option(option, asked), column=options.target))
    needs = {"binomial": "exposure", "duration": "event"}.get(options.model or "")
    if needs and not getattr(measure, needs):
        model, option = written_option("model", options.model), written_option(needs, "COLUMN")
        raise InputError(message(f"needs_{needs}", model=model, option=option))
    if measure.family in ("ordinal", "duration") and not options.intercept:
        raise InputError(message("needs_intercept", option=written_option("intercept", False)))
