"""What the rows are, counted as a writer would count them: 900人, 600台 or 366日分."""

import re

import numpy as np

from kaiki import Translator, find_prefecture

from . import lexicon
from .headings import is_sentence
from .prose import is_question
from .voice import Voice

# What a series' rows are, by the steps in its cycle.
PERIODS = {7: "days", 52: "weeks", 12: "months"}
PREFECTURES = 47
HUMANS = {"customers": "customer", "people": "human"}


def counted(voice: Voice, count: int | None = None) -> str:
    """So many cases, and by default all that the model uses."""
    return voice.t.beside(__file__)(_kind(voice), count=voice.model.rows_used if count is None else count)


def those(voice: Voice) -> str:
    """The noun in 修復歴ありの車, and the words before "with" in "for cars with accident history"."""
    return voice.t.beside(__file__)(f"those_{_kind(voice)}")


def noun(voice: Voice) -> str:
    """Such as 車 or "cars"."""
    return those(voice).rpartition(" ")[2]


def are_people(voice: Voice) -> bool:
    return noun(voice) in ("people", "employees", "customers")


def are_named(voice: Voice) -> bool:
    """Whether the cases can be the subject of an English sentence."""
    return are_people(voice) or noun(voice) in ("cars", "homes", "prefectures")


def daily(voice: Voice, words: dict[str, object]) -> dict[str, object]:
    """With "daily sales" for the subject where rows are days, lest a rise per month be read as one in monthly sales."""
    subject = str(words["subject"])
    kind = lexicon.kind_of(voice.target.name, voice.t)
    is_total = words["n"] != 1 or (kind and kind.way == "many" and subject == voice.t.label(voice.target.name))
    if noun(voice) != "days" or not is_total or re.search(r"(?i)\b(daily|day)\b", subject):
        return words
    return {**words, "subject": f"daily {subject}", "Subject": f"Daily {subject}"}


def _kind(voice: Voice) -> str:
    return voice.model.remembered("rows are", lambda: _rows_are(voice))


def _rows_are(voice: Voice) -> str:
    frame, t = voice.model.fit.frame, voice.translator
    if frame.groups or frame.persons is not None:
        return "cases"
    if timeline := frame.timeline:
        is_one_each = timeline.is_date and len(np.unique(timeline.ticks)) == frame.size
        return PERIODS.get(timeline.period or 0, "cases") if is_one_each else "cases"
    if (
        frame.names is not None
        and frame.size <= PREFECTURES
        and all(map(find_prefecture, frame.named(frame.positions.tolist(), t) or [""]))
    ):
        return "prefectures"
    if voice.kind.trials is not None:
        return "groups"
    columns = [voice.model.target, *voice.model.predictors]
    # "Accident?" asks nobody anything.
    if any(is_question(t.label(name), t) and f"{lexicon.topic_of(name)}?" != name for name in columns):
        return "answers"
    # "Has garage" is no statement that anybody agrees with.
    statements = sum(is_sentence(name) and not lexicon.phrase("states", name, Translator("en")) for name in columns)
    # Rows are protected as people when in doubt, and mice have a sex too.
    humans = (kind for kind, key in HUMANS.items() if frame.people and any(lexicon.says(key, x) for x in t.columns))
    return lexicon.rows_are(columns) or next(humans, "answers" if statements > 1 else "cases")
