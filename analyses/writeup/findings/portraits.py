"""English headings whose subject is the cases: "Older cars cost less" for "Price falls with higher age"."""

import re
from collections.abc import Sequence

from ...models.frame.variables import Variable
from .. import lexicon
from ..cases import are_named, noun
from ..directions import growing
from ..sides import common_names, naming, side
from ..voice import Voice


def of_numbers(voice: Voice, directions: Sequence[tuple[Variable, bool]], is_up: bool) -> str:
    """For the cases that have more, or less, of each of these. Empty where the usual heading must do."""
    predicate = _predicate(voice, is_up)
    return f"{cases} {predicate}" if predicate and (cases := described(voice, directions)) else ""


def described(voice: Voice, directions: Sequence[tuple[Variable, bool]]) -> str:
    """Such as "older, higher-mileage cars", or else nothing."""
    cases = noun(voice)
    for variable, is_more in directions:
        words = growing(voice, variable, is_more)
        name, unit = voice.name(variable), voice.t.words(variable.column).unit
        traits = lexicon.phrase("traits", name, voice.t) or lexicon.phrase(
            "traits", f"{noun(voice)}/{name}/{unit}", voice.t
        )
        trait = traits.split("|")[not is_more] if traits else f"# with {words['larger']} {words['measure']}"
        trait = re.sub(r"per [\d,]+ residents", "per capita", trait)
        if variable.part or variable.origin is not None or (cases != noun(voice) and not trait.endswith("#")):
            return ""
        trait = trait.replace("younger #", "newer #") if noun(voice) in ("cars", "homes") else trait
        # A second adjective goes between the first and the noun.
        head, _, tail = cases.rpartition(noun(voice))
        cases = f"{head.strip()}, " * bool(head) + trait.replace("#", noun(voice), 1) + tail
    return cases


def of_levels(
    voice: Voice, variable: Variable, labels: Sequence[str], is_up: bool, other: str = "", *, is_extreme: bool = False
) -> str:
    """For the cases that have one of these levels, perhaps against those with an `other`."""
    predicate, cases = _predicate(voice, is_up), noun(voice)
    phrase = side(voice, variable, labels) if predicate else ""
    if is_extreme:
        predicate = re.sub(r"\bmore\b", "the most", re.sub(r"\bless\b", "the least", predicate))
    if phrase.startswith("for "):
        than = side(voice, variable, [other]).removeprefix("for") if other and common_names(voice, variable) else ""
        return f"{phrase.removeprefix('for ')} {predicate}{' than' * bool(than)}{than}"
    return f"{cases} {phrase} {predicate}" if phrase and naming(voice, variable) == "group" else ""


def _predicate(voice: Voice, is_up: bool) -> str:
    return voice.kind.predicate(is_up) if are_named(voice) else ""
