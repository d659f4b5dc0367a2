"""One value of a column as English prose: "a temperature of 7 °C", or "who waited 7 minutes"."""

import re

from ..models.frame.variables import Variable
from . import lexicon
from .cases import are_people, noun, those
from .changes import TIME_WORD, beside_name, counts_things
from .lexicon.plurals import is_plural, singular
from .sides import naming, side
from .voice import Voice

BEFORE_VOWEL = re.compile(r"\ba (?=[aeioAEIO]|u(?!ni|s)|hour|[fhlmnrsx] of\b|x\b|8|1[18]\b)")
ONE_OF_SEVERAL = re.compile(r"(?<![\d.,])(1 (?:year|hour))s\b")
# Nobody has "a staff on duty of 4".
TRAILING_PHRASE = re.compile(" (?:on|in|at|for|as) ")
MEASURED = re.compile("the (score|figure|answer) ((?:for|to) “.*)")
ITS_HEADING = re.compile(" (?:for|to) “.*")
PART_OR_COUNT = re.compile("the (?:share|number) (?:of (?!the ))?")
TOP_OF_SCALE = re.compile(r"\([01]\s*[-–]\s*([3-7]|10)\)$")


def with_articles(phrase: str) -> str:
    return BEFORE_VOWEL.sub("an ", phrase)


def trait(voice: Voice, variable: Variable, value: str) -> str:
    """What a case has, to follow "with". Empty where only a pasted field would do."""
    name = voice.name(variable)
    if variable.levels or variable.is_switch:
        form = naming(voice, variable)
        if form in ("had", "occasion") and lexicon.says("no", value):
            return f"no {name}"
        if form == "had":
            return side(voice, variable, [value]).removeprefix(f"{those(voice)} with ")
        return {"weather": f"{value} weather", "occasion": with_articles(f"a {name}")}.get(form, "")
    if measure := MEASURED.fullmatch(voice.mention(variable)):
        return with_articles(f"a {measure[1]} of {value.removesuffix(' points').removesuffix(' point')} {measure[2]}")
    if PART_OR_COUNT.match(name):
        return f"{value} {PART_OR_COUNT.sub('', name)}"
    is_verb = lexicon.phrase("states", name, voice.t) and not voice.t.words(variable.column).unit
    if variable.part or variable.origin is not None or is_verb:
        return ""
    value = beside_name(voice, variable, value)
    if value.endswith("%") and not lexicon.says("no_share", name) and not TRAILING_PHRASE.search(name):
        return f"{value} {name}"
    if counts_things(voice, variable):
        return f"{value} {singular(name) if value == '1' else name}"
    if TRAILING_PHRASE.search(name) and not voice.t.words(variable.column).unit:
        return f"{value} {name}" if lexicon.phrase("members", name, voice.t) else ""
    return with_articles("a " * (not is_plural(name) and not name.startswith("the ")) + f"{name} of {value}")


def qualifier(voice: Voice, variable: Variable, value: str, *, again: bool = False) -> str:
    """What follows the cases' noun, such as "in Sales" or "with 3 rooms". Any column has a clause with "whose"."""
    name, unit = voice.mention(variable).removeprefix("the "), voice.t.words(variable.column).unit
    whose = f"whose {name} {'are' if is_plural(name) else 'is'}"
    if variable.levels or variable.is_switch:
        phrase = side(voice, variable, [value]).removeprefix(f"{those(voice)} ").removeprefix("for those ")
        if held := trait(voice, variable, value):
            return f"with {held}"
        if phrase.startswith("for ") and are_people(voice):
            return re.sub("(?<=male)s$", "", phrase.replace("for ", "who are ", 1))
        whose = f"where {voice.mention(variable)} is" if "“" in name else whose
        return f"{whose} “{value}”" if phrase.startswith(("for ", "when ")) else phrase
    if MEASURED.fullmatch(voice.mention(variable)):
        held = trait(voice, variable, value)
        return f"with {ITS_HEADING.sub('', held) if again else held}"
    if frames := lexicon.phrase("holdings", f"{noun(voice)}/{name}/{unit}", voice.t):
        top = None if again else TOP_OF_SCALE.search(variable.column)
        value = re.sub(" points?$", f" out of {top[1]}" if top else "", beside_name(voice, variable, value))
        return with_articles(ONE_OF_SEVERAL.sub(r"\1", frames.split("|")[again].replace("#", value)))
    if again and counts_things(voice, variable) and (counter := TIME_WORD.search(name)):
        return ONE_OF_SEVERAL.sub(r"\1", f"with {beside_name(voice, variable, value)} {counter[0]}")
    return f"with {held}" if (held := trait(voice, variable, value)) else f"{whose} {value}"


def at(voice: Voice, variable: Variable, value: str) -> str:
    """Where a number stands, as in "at a mileage of 7,700". An unfamiliar heading may be no noun."""
    is_known = lexicon.kind_of(variable.column, voice.t) or "“" in voice.name(variable)
    held = trait(voice, variable, value) if voice.t.language == "en" and is_known else ""
    # The heading has been quoted just before.
    held = ITS_HEADING.sub("", held)
    return f"at {held}" if held else voice.t("when", column=voice.mention(variable), value=value)
