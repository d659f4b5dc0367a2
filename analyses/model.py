"""The model that suits the table: curves, interactions and a log link where they help, with groups, time and gaps."""

from dataclasses import dataclass

import msgspec
import pandas as pd

from kaiki import Advice, Block, Data, Items, Text, Translator

from .claims import Claimed, with_claims
from .models.search.stepwise import AddedTerm
from .models.searched import SearchedModel, fit_searched_model
from .options import SearchOptions
from .writeup.blocks import ModelBlocks, Parts
from .writeup.coefficient_tables import coefficient_tables
from .writeup.comparison_table import adjusted_difference
from .writeup.conclusion import conclusion
from .writeup.example import worked_example
from .writeup.observed import observed
from .writeup.per_resident import with_resident_labels
from .writeup.performance import contest
from .writeup.roles import design, separate_cases
from .writeup.roles_table import roles_table
from .writeup.voice import Voice

BLOCKS = (
    "headline",
    "summary",
    "alert",
    "distribution",
    "design",
    "adjusted",
    "findings",
    "observed",
    "series",
    "comparison_table",
    "performance",
    "example",
    "contest",
    "predicted",
    "confusion",
    "threshold",
    "what_if",
    "cautions",
    "conclusion",
    "left_out",
    "roles",
    "approach",
    "coefficients",
    "checks",
    "diagnostics",
)
Options = SearchOptions


@dataclass(frozen=True, kw_only=True, eq=False)
class Result(SearchedModel, Claimed):
    """The model with its claims."""


def compute(data: Data, options: Options) -> Result:
    """The model is fitted once for all analyses of a table that ask with the same options."""
    if (key := ("model", msgspec.json.encode(options))) not in data.memory:
        data.memory[key] = Result(**with_claims(fit_searched_model(data, options)))
    model: Result = data.memory[key]
    return model


def predict(model: Result, rows: Data) -> pd.DataFrame:
    from .forecasting import new_rows

    return new_rows.predict(model, model.recognized.prepare(model.measure.divide(rows)))


def present(model: Result, t: Translator) -> ModelBlocks:
    t = with_resident_labels(t, model.per_resident)
    voice = Voice(model, t)
    own: Parts = {
        "adjusted": lambda: adjusted_difference(voice),
        "design": lambda: design(voice),
        "observed": lambda: observed(voice),
        "roles": lambda: roles_table(voice, model.recognized),
        "distribution": lambda: [voice.kind.distribution()],
        "example": lambda: [worked_example(voice)],
        "conclusion": lambda: conclusion(voice),
        "contest": lambda: [contest(voice, model.straight_line)],
        "predicted": lambda: [voice.kind.predicted(held_out=True)],
        "approach": lambda: _approach(model, voice, t),
        "coefficients": lambda: coefficient_tables(voice),
    }
    return ModelBlocks(voice, own, BLOCKS)


def _approach(model: Result, voice: Voice, t: Translator) -> list[Block]:
    """What kind of model it is, and what was added to the straight line and why."""
    target = t.label(model.target)
    sentences = [model.fit.family.describe(t, target=target, count=len(model.predictors)), separate_cases(voice)]
    sentences += [] if model.covariance == "classical" else [t(model.covariance)]
    sentences += [t("rejected")] * model.search_rejected
    if not model.added:
        sentences += [t("nothing_found")] * (model.searched and not model.search_rejected)
        return [Text(t.paragraph(*sentences))]
    blocks: list[Block] = [
        Text(t.paragraph(*sentences, t("added"))),
        Items([_added(each, model, voice, t) for each in model.added]),
    ]
    was_explored = any(not term.forced and term.kind != "season" for term in model.added)
    return blocks + [Advice(t("no_search", option=t.option("search", False)))] * was_explored


def _added(term: AddedTerm, model: SearchedModel, voice: Voice, t: Translator) -> str:
    what = t(term.kind, columns=[voice.name(voice.variable(name)) for name in term.variables])
    why = (
        "derived"
        if any(set(role.related) == set(term.variables) for role in model.roles if role.role == "derived")
        else "forced"
    )
    # In a comparison, a term with the compared column may have been forced without the author's asking.
    is_told = term.forced and model.compared not in term.variables
    return t.paragraph(what, t(why) if is_told else "", t("gain", share=term.gain) if term.gain else "")
