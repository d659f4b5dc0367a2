"""English headings whose subject is the cases: "Older cars cost less" for "Price falls with higher age"."""

import re
from collections.abc import Sequence

from ...models.frame.variables import Variable
from .. import lexicon
from ..cases import noun
from ..directions import growing
from ..sides import common_names, naming, side
from ..voice import Voice

NAMEABLE = ("people", "employees", "cars", "homes", "prefectures")


def of_numbers(voice: Voice, directions: Sequence[tuple[Variable, bool]], is_up: bool) -> str:
    """For the cases that have more, or less, of each of these. Empty where the usual heading must do."""
    predicate = _predicate(voice, is_up)
    return f"{cases} {predicate}" if predicate and (cases := described(voice, directions)) else ""


def described(voice: Voice, directions: Sequence[tuple[Variable, bool]]) -> str:
    """Such as "older, higher-mileage cars", or else nothing."""
    cases = noun(voice)
    for variable, is_more in directions:
        words = growing(voice, variable, is_more)
        traits = lexicon.phrase("traits", voice.name(variable), voice.t)
        trait = traits.split("|")[not is_more] if traits else f"# with {words['larger']} {words['measure']}"
        trait = re.sub(r"per [\d,]+ residents", "per resident", trait)
        if variable.part or variable.origin is not None or (cases != noun(voice) and not trait.endswith("#")):
            return ""
        trait = trait.replace("younger #", "newer #") if noun(voice) in ("cars", "homes") else trait
        # A second adjective goes between the first and the noun.
        head, _, tail = cases.rpartition(noun(voice))
        cases = f"{head.strip()}, " * bool(head) + trait.replace("#", noun(voice), 1) + tail
    return cases


def of_levels(voice: Voice, variable: Variable, labels: Sequence[str], is_up: bool, other: str = "") -> str:
    """For the cases that have one of these levels, perhaps against those with an `other`."""
    predicate, form, cases = _predicate(voice, is_up), naming(voice, variable), noun(voice)
    phrase = side(voice, variable, labels) if predicate else ""
    if phrase.startswith(f"for {cases} "):
        return f"{phrase.removeprefix('for ')} {predicate}"
    if predicate and form == "in" and not other:
        return f"{cases} {phrase} {predicate}"
    if not (predicate and form == "for" and cases == "cars"):
        return ""
    ending = "" if common_names(voice, variable) else f" {cases}"
    than = f" than {side(voice, variable, [other]).removeprefix('for ')}{ending}" if other else ""
    return f"{phrase.removeprefix('for ')}{ending} {predicate}{than}"


def _predicate(voice: Voice, is_up: bool) -> str:
    return voice.kind.predicate(is_up) if voice.t.language == "en" and noun(voice) in NAMEABLE else ""
