"""The table of a model's coefficients: one for a number, and one for each class after the first."""

from kaiki import Block, Cell, Table

from .term_labels import coefficient_label, folded_if_long, how_to_read
from .voice import Voice

# Each column's field, the key of its heading, and its format.
NUMERIC = (
    ("estimate", "estimate", ""),
    ("ci_low", "low", ""),
    ("ci_high", "high", ""),
    ("interval_std_error", "error", ""),
    ("statistic", "t", ".2f"),
    ("p_value", "p", "p"),
    ("standardized", "standardized", ".3f"),
    ("vif", "vif", ",.1f"),
)
CLASSES = (
    ("estimate", "estimate", ""),
    ("interval_std_error", "error", ""),
    ("odds_ratio", "odds_ratio", "ratio"),
    ("odds_ratio_low", "low", "ratio"),
    ("odds_ratio_high", "high", "ratio"),
    ("p_value", "p", "p"),
    ("vif", "vif", ",.1f"),
)
NOT_FOR_INTERCEPT = ("standardized", "odds_ratio", "odds_ratio_low", "odds_ratio_high")


def coefficient_tables(voice: Voice) -> list[Block]:
    t, model, size = voice.t.beside(__file__), voice.model, voice.model.comparer.fit.matrix.size
    offered = CLASSES if voice.class_names else NUMERIC
    columns = [column for column in offered if any(getattr(term, column[0]) is not None for term in model.terms)]
    header = [t("term"), *(t(key) for _, key, _ in columns)]
    formats = {index: spec for index, (_, _, spec) in enumerate(columns, start=1)}
    tables: list[Block] = []
    for start in range(0, len(model.terms), size):
        rows: list[list[Cell]] = [
            [coefficient_label(term, voice)]
            + [
                getattr(term, field) if term.column or field not in NOT_FOR_INTERCEPT else None
                for field, _, _ in columns
            ]
            for term in model.terms[start : start + size]
        ]
        caption, meaning = voice.kind.coefficient_words(start // size)
        note = _note(voice, meaning) if start + size == len(model.terms) else ""
        tables.append(folded_if_long(Table(caption, header, rows, formats, note), t))
    return tables


def _note(voice: Voice, meaning: str) -> str:
    t, model = voice.t.beside(__file__), voice.model
    meaning = meaning if all(heading.is_plain for heading in model.fit.matrix.headings) else t("note_terms")
    errors = "" if model.covariance == "classical" or model.fit.method == "ridge" else t(model.covariance)
    return t.paragraph(meaning, errors, how_to_read(model, t))
