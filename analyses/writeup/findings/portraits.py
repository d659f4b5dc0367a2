"""English headings whose subject is the cases: "Older cars cost less" for "Price falls with higher age"."""

import re
from collections.abc import Sequence

from ...models.frame.variables import Variable
from .. import lexicon
from ..cases import are_named, are_people, noun
from ..directions import growing
from ..headings import is_quoted
from ..sides import common_names, naming, side
from ..voice import Voice

SUPERLATIVES = {"more": "the most", "less": "the least", "fewer": "the fewest"}


def of_number(voice: Voice, variable: Variable, is_up: bool) -> str:
    """For the cases that have more of it. Empty where the usual heading must do."""
    predicate = _predicate(voice, is_up)
    return f"{cases} {predicate}" if predicate and (cases := described(voice, variable)) else ""


def described(voice: Voice, variable: Variable) -> str:
    """Such as "higher-mileage cars", or else nothing."""
    # A car can be newer, and a person cannot.
    if variable.part or variable.origin is not None or (are_people(voice) and voice.is_vintage(variable)):
        return ""
    t, cases, name, words = voice.t, noun(voice), voice.name(variable), growing(voice, variable)
    paths = () if is_quoted(name) else (name, f"{cases}/{name}/{t.words(variable.column).unit}")
    trait = next(filter(None, (lexicon.phrase("traits", path, t) for path in paths)), "")
    trait = trait or f"# with {words['larger']} {words['measure']}"
    return re.sub(r"per [\d,]+ residents", "per capita", trait).replace("#", cases, 1)


def of_levels(
    voice: Voice, variable: Variable, labels: Sequence[str], is_up: bool, other: str = "", *, is_extreme: bool = False
) -> str:
    """For the cases that have one of these levels, perhaps against those with an `other`."""
    predicate, cases = _predicate(voice, is_up), noun(voice)
    phrase = side(voice, variable, labels) if predicate else ""
    if is_extreme:
        predicate = re.sub(r"\b(more|less|fewer)\b", lambda word: SUPERLATIVES[word[0]], predicate)
    if phrase.startswith("for "):
        than = side(voice, variable, [other]).removeprefix("for") if other and common_names(voice, variable) else ""
        return f"{phrase.removeprefix('for ')} {predicate}{' than' * bool(than)}{than}"
    return f"{cases} {phrase} {predicate}" if phrase and naming(voice, variable) == "group" else ""


def _predicate(voice: Voice, is_up: bool) -> str:
    return voice.kind.predicate(is_up) if are_named(voice) else ""
