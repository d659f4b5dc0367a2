"""The model that a report leads with: every row that has a target, and the terms and link that the data bear out."""

from dataclasses import dataclass, replace

import msgspec

from kaiki import Data, InputError, TerminalMessages, internal, written_option

from ..options import FAMILIES, SearchOptions, family_name
from ..roles import Role, Roles
from ..roles.measure import PLAIN, Measure, find_measure
from ..roles.sizes import PerResident
from .checks.not_proportional import NotProportional
from .comparisons.course import course_of
from .comparisons.steps import asked_steps
from .dataset import Dataset
from .families import family_for
from .fits import Fit
from .frame.frame import Frame
from .model import Model
from .pipeline import build_model
from .responses import Durations, Metrics, Numbers
from .responses.scale import Staged
from .search.choice import Choice, choose_model
from .search.stepwise import AddedTerm, Plan
from .selection.columns import Handling
from .selection.measured import measured_reader
from .selection.power_laws import columns_to_log
from .selection.selection import MAX_TERMS, Selection, select, with_exact_names
from .selection.target import READERS

ROWS_PER_TERM = 10
message = TerminalMessages(__file__)


@dataclass(frozen=True, kw_only=True, eq=False)
class SearchedModel(Model):
    """The results of `model`."""

    curves: list[str]
    interactions: list[list[str]]
    added: list[AddedTerm]
    straight_line: Metrics | None
    """How a straight line in the same columns does on the same held-out rows, unless the model is that line."""
    searched: bool
    search_rejected: bool
    r_squared: float | None
    positive: list[str]
    classes: list[list[str]]
    measured_as: str | None
    """What the target was taken for, unless it is a plain number or class."""
    exposure: str | None
    event: str | None
    sampling_weights: str | None
    horizon: float | None
    roles: list[Role]
    per_resident: PerResident | None
    measure: Measure = internal()
    recognized: Roles = internal()
    table: Data = internal()


def fit_searched_model(data: Data, options: SearchOptions) -> SearchedModel:
    """Choose the rows, columns, terms and family, and fit them."""
    options = with_exact_names(data, options)
    curves = tuple(data.column(name).name for name in options.curve)
    plan = Plan(curves, tuple(_pair(data, text) for text in options.interact), explore=options.search)
    compared = data.column(options.compare).name if isinstance(options.compare, str) and options.compare else None
    required = (*curves, *(name for pair in plan.interactions for name in pair), *([compared] if compared else []))
    if compared and data.columns[compared].type == "number":
        options = msgspec.structs.replace(options, categorical=(*options.categorical, compared))
    handling = Handling(
        adapts=True,
        fill_gaps=options.fill_gaps,
        pool_levels=options.pool_levels,
        required=required,
        seeks_treatment=not compared and options.compare is not False,
    )
    measure = find_measure(data, options, required)
    name = measure.family or family_name(
        measure.prepare(data, options.target), options.target, options.model, options.positive != ()
    )
    if measure.event and options.time is True:
        # The rows that began last have been watched least, and would seem to differ for that alone.
        options = msgspec.structs.replace(options, time=False)
    reader = (
        measured_reader(data, measure, options.horizon) if measure.family else READERS[FAMILIES[name].response](options)
    )
    selection = select(data, options, reader, handling, measure)
    is_free = options.search and not (options.log or options.model or options.step or required) and measure == PLAIN
    if is_free and (logged := columns_to_log(selection.data)):
        options = msgspec.structs.replace(options, log=logged)
        selection = select(data, options, READERS[FAMILIES[name].response](options), handling, measure)
    frame, target = selection.data.frame, selection.data.response
    _check_plan(frame, plan, required)
    roles = selection.roles
    compared = roles.experiment.treatment if roles.experiment else compared

    if plan.explore and not plan.interactions:
        plan = replace(plan, interactions=course_of(frame, compared))

    straight, asked = measure.family or FAMILIES[name].straight, name if options.model else None
    choice, fit = _choose_and_fit(selection, straight, asked, plan)
    remedied = None
    if isinstance(target, Staged) and not asked and (check := NotProportional.run(fit)) and check.found:
        narrowed = replace(selection, data=Dataset(frame, target.narrowed()))
        (choice, fit), remedied = _choose_and_fit(narrowed, straight, asked, plan), replace(check, refitted=True)
    model = build_model(
        fit,
        selection.findings,
        is_searched=True,
        held_out=choice.held_out,
        steps=asked_steps(data, options),
        remedied=remedied,
    )
    columns = {name: variable.column for name, variable in frame.variables.items()}
    pairs = [[columns[name] for name in term.variables] for term in choice.added if term.kind == "interaction"]
    # The plain mean of any other target would answer another question.
    has_means = measure.kind is None and FAMILIES[name].textbook is not None
    return SearchedModel(
        **vars(replace(model, compared=compared, compared_plainly=bool(compared) and has_means)),
        curves=[term.variables[0] for term in fit.matrix.terms if term.is_curve],
        interactions=pairs,
        added=choice.added,
        straight_line=choice.straight.metrics() if choice.straight else None,
        searched=options.search,
        search_rejected=choice.search_rejected,
        r_squared=model.fit.explained if isinstance(target, Numbers) else None,
        positive=list(measure.event.levels)
        if measure.event
        else [level for levels in target.classes[1:] for level in levels],
        classes=target.classes,
        measured_as=measure.kind,
        exposure=measure.exposure.column if measure.exposure else None,
        event=measure.event.column if measure.event else None,
        sampling_weights=measure.sampling_weights,
        horizon=target.horizon if isinstance(target, Durations) else None,
        roles=list(roles.columns.values()),
        per_resident=measure.per_resident,
        measure=measure,
        recognized=roles,
        table=data,
    )


def _choose_and_fit(selection: Selection, straight: str, asked: str | None, plan: Plan) -> tuple[Choice, Fit]:
    """`straight` and `asked` are the families of the straight line and of the author's choice."""
    chosen, matrix = selection.data, selection.matrix
    families = family_for(straight, chosen.response), family_for(asked, chosen.response) if asked else None
    fuller = _with_derived_terms(plan, chosen.frame, selection.roles)
    choice = choose_model(chosen, *families, fuller)
    if fuller != plan and not _beats_the_line(choice):
        choice = choose_model(chosen, *families, plan)
    if choice.added:
        chosen = chosen if choice.held_out is None else chosen.with_frame(split=None)
        matrix = chosen.matrix(choice.terms, sampled_factor=not choice.family.is_least_squares)
    return choice, replace(Fit.of(choice.family, chosen, matrix, choice.guess), rejected_curves=choice.rejected_curves)


def _pair(data: Data, text: str) -> tuple[str, str]:
    """A column's own name may hold a colon, so each is tried as the divider."""
    errors = []
    for position in (index for index, character in enumerate(text) if character in ":："):
        try:
            first, second = (data.column(name).name for name in (text[:position], text[position + 1 :]))
        except InputError as error:
            errors.append(error)
        else:
            if first != second:
                return first, second
    raise errors[0] if errors else InputError(message("not_a_pair", option=written_option("interact", ["A:B"])))


def _check_plan(frame: Frame, plan: Plan, required: tuple[str, ...]) -> None:
    for name in required:
        if name not in frame.variables:
            raise InputError(message("not_a_predictor", column=name))
    for name in plan.curves:
        if not frame.variables[name].can_bend or frame.variables[name].private:
            raise InputError(message("cannot_bend", column=name))
    terms = _count_terms(frame, plan)
    if (plan.curves or plan.interactions) and terms + 1 >= min(frame.rows, MAX_TERMS):
        raise InputError(message("too_many_forced", terms=terms, rows=frame.rows, limit=MAX_TERMS))


def _count_terms(frame: Frame, plan: Plan) -> int:
    widths = {name: max(len(variable.coded), 1) for name, variable in frame.variables.items()}
    products = sum(widths[first] * widths[second] for first, second in plan.interactions)
    return sum(widths.values()) + 4 * len(plan.curves) + products


def _with_derived_terms(plan: Plan, frame: Frame, roles: Roles) -> Plan:
    """Force the curves and interactions that stand for the table's own logarithms, powers and products.

    Where the rows do not bear them, the search decides.
    """
    sources = (frame.variables[name] for name in roles.curves if name not in plan.curves)
    curves = [each.name for each in sources if each.can_bend and not each.logged]
    pairs = [pair for pair in roles.interactions if set(pair) not in map(set, plan.interactions)]
    fuller = replace(plan, curves=(*plan.curves, *curves), interactions=(*plan.interactions, *pairs))
    return fuller if _count_terms(frame, fuller) <= min(frame.size / ROWS_PER_TERM, MAX_TERMS) else plan


def _beats_the_line(choice: Choice) -> bool:
    """A logarithm in the table need not mean that its column bends, and a needless curve invents turns."""
    if choice.held_out is None or choice.straight is None:
        return False
    own = choice.held_out.metrics()
    return own.is_useful and own.loss < choice.straight.metrics().loss
