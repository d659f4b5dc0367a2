"""What the rows are, counted as a writer would count them: 900人, 600台 or 366日分."""

from . import lexicon
from .naming import is_question
from .voice import Voice

# What a series' rows are, by the steps in its cycle.
PERIODS = {7: "days", 52: "weeks", 12: "months"}


def counted(voice: Voice, count: int | None = None) -> str:
    """So many cases, and by default all that the model uses."""
    return voice.t.beside(__file__)(_kind(voice), count=voice.model.rows_used if count is None else count)


def _kind(voice: Voice) -> str:
    frame, t = voice.model.fit.frame, voice.translator
    if frame.groups or frame.persons is not None:
        return "cases"
    if timeline := frame.timeline:
        is_one_each = timeline.is_date and len(set(timeline.ticks.tolist())) == frame.size
        return PERIODS.get(timeline.period or 0, "cases") if is_one_each else "cases"
    columns = [voice.model.target, *voice.model.predictors]
    if any(is_question(t.label(name), t) for name in columns):
        return "answers"
    return lexicon.rows_are(columns) or ("people" if frame.people else "cases")
