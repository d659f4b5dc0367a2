"""One value of a column as English prose, where it has a natural phrase: "a wait time of 7 minutes"."""

import re

from ..models.frame.variables import Variable
from . import lexicon
from .cases import those
from .changes import beside_name, counts_things
from .lexicon.plurals import is_plural, singular
from .prose import is_question
from .sides import naming, side
from .voice import Voice

VOWEL_SOUND = re.compile(r"(?i)[aeio]|u(?!ni|s)|hour|x\b")
# Nobody has "a staff on duty of 4".
TRAILING_PHRASE = re.compile(" (?:on|in|at|for|as) ")


def trait(voice: Voice, variable: Variable, value: str) -> str:
    """What a case has, to follow "with". Empty where only a pasted field would do."""
    name = voice.name(variable)
    if variable.levels or variable.is_switch:
        form = naming(voice, variable)
        if form == "had" and lexicon.says("no", value):
            return f"no {name}"
        if form in ("had", "weather"):
            return side(voice, variable, [value]).removeprefix(f"{those(voice)} with ").removeprefix("in ")
        return ""
    if variable.part or variable.origin is not None or is_question(name, voice.t) or lexicon.says("done", name):
        return ""
    value = beside_name(voice, variable, value)
    if counts_things(voice, variable):
        return f"{value} {singular(name) if value == '1' else name}"
    if TRAILING_PHRASE.search(name) and not voice.t.words(variable.column).unit:
        return ""
    article = "" if is_plural(name) or name.startswith("the ") else "an " if VOWEL_SOUND.match(name) else "a "
    return f"{article}{name} of {value}"


def qualifier(voice: Voice, variable: Variable, value: str) -> str:
    """What follows the cases' noun by itself, such as "in Sales" or "whose issue was resolved". It may be empty."""
    form = naming(voice, variable) if variable.levels or variable.is_switch else ""
    if form not in ("in", "weekday", "month", "habit", "fate"):
        return ""
    return side(voice, variable, [value]).removeprefix(f"{those(voice)} ")
