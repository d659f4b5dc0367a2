"""Each column's role and its reason, and the options that override what was guessed."""

from kaiki import Advice, Block, Details, Table

from ..roles import Role, Roles
from . import assumptions
from .roles import advice_on_rows
from .voice import Voice

# The guesses that naming the predictors overrides, by role or by reason.
NAMEABLE = ("outcome", "derived", "twin", "label", "date", "mostly_missing")


def roles_table(voice: Voice, roles: Roles) -> list[Block]:
    t = voice.t.beside(__file__)
    rows = [
        [voice.translator.bare_label(name), t(f"role_{role.role}"), _reason(voice, role)]
        for name, role in roles.columns.items()
    ]
    table = Table(t("caption"), [t("column"), t("role"), t("reason")], rows)
    return [
        Details(t("summary"), [table]),
        *assumptions.advice(voice),
        *advice_on_rows(voice),
        *_advice_on_columns(voice, roles),
    ]


def _reason(voice: Voice, role: Role) -> str:
    t = voice.t.beside(__file__)
    key = "outcome_part" if role.role == "outcome" and role.reason in ("sum", "product", "formula") else role.reason
    return t(key, columns=t.labels(role.related), target=t.label(voice.model.target))


def _advice_on_columns(voice: Voice, roles: Roles) -> list[Block]:
    t, advice = voice.t.beside(__file__), list[Block]()
    if roles.experiment:
        column = t.label(roles.experiment.treatment)
        advice.append(Advice(t("guessed_treatment", column=column, option=t.option("compare", False))))
    for guess in NAMEABLE:
        names = [name for name, role in roles.columns.items() if guess in (role.role, role.reason)]
        if names := [name for name in names if roles.columns[name].reason != "from_counts"]:
            option = t.option("features", [names[0], "COLUMN"])
            advice.append(
                Advice(t.paragraph(t(f"guessed_{guess}", columns=t.labels(names)), t("override", option=option)))
            )
    return advice
