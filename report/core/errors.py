"""The error that a user can mend, and help with misspelt names."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .messages import SentenceError
from .terminal import TerminalMessages

message = TerminalMessages(__file__)

NAMES_LISTED = 12
FINAL_BRACKET = re.compile(r"(?<=\S)\s*[(\[【〔][^()\[\]【】〔〕]*[)\]】〕]$")
JAPANESE_SPACES = r"(?<=[\u3005-\u9fff])\s+(?=[\u3005-\u9fff])"


class InputError(ValueError):
    """Bad input. The command prints the message alone and exits with status 2."""


class UnknownNameError(InputError):
    """The table has no column or level of this `name`."""

    def __init__(self, text: str, name: str = "") -> None:
        super().__init__(text)
        self.name = name


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Put a place, such as a file and a key, before the message of any InputError raised within."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from error


def fold(name: str) -> str:
    """The form in which names are compared: without case, width or outer spaces."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def closed_fold(name: str) -> str:
    """The folded name without spaces between Japanese characters, which the reader takes out of 人　　口."""
    return fold(name) if name.isascii() else re.sub(JAPANESE_SPACES, "", fold(name))


def without_bracket(name: str) -> str:
    """The folded name without the bracket that usually holds its unit."""
    return FINAL_BRACKET.sub("", fold(name))


def nearest_name(name: str, known: Iterable[str]) -> str | None:
    names = {fold(option): option for option in known}
    return next((names[near] for near in difflib.get_close_matches(fold(name), names, n=1, cutoff=0.5)), None)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name or, when none is near, lists them."""
    names = list(dict.fromkeys(known))
    if nearest := nearest_name(name, names):
        return message("did_you_mean", name=nearest)
    if not names:
        return message("no_choices")
    listed = ", ".join(names[:NAMES_LISTED])
    return message("many_choices" if len(names) > NAMES_LISTED else "choices", names=listed)


def match_name(name: str, known: Iterable[str], kind: str) -> str:
    """The known name that the user means. `kind` is what to call it in an error, such as "column"."""
    options = list(known)
    if name in options:
        return name
    matches = [option for option in options if fold(option) == fold(name)]
    if len(matches) == 1:
        return matches[0]
    noun = message(f"noun_{kind}") if f"noun_{kind}" in message else kind
    if matches:
        raise InputError(message("ambiguous_name", kind=noun, name=name, names=[f'"{match}"' for match in matches]))
    raise UnknownNameError(message("unknown_name", kind=noun, name=name, hint=suggest(name, options)), name)


def names_column(name: str, columns: Iterable[str]) -> bool:
    """Whether the user could mean one of these columns by this name."""
    return any(closed_fold(name) in map(closed_fold, (column, without_bracket(column))) for column in columns)


def match_column(name: str, known: Iterable[str]) -> str:
    """As `match_name`, and 家賃 is enough for 家賃（万円） where no other column could be meant."""
    options = list(known)
    matches = [option for option in options if names_column(name, [option])]
    return matches[0] if len(matches) == 1 else match_name(name, options, "column")


def explain_missing_sentence(error: SentenceError) -> str:
    if error.problem == "key" and not error.known:
        example = f'SENTENCES = {{"{error.name}": {{"ja": "...", "en": "..."}}}}'
        return message("no_sentences", name=error.name, example=example)
    hint = suggest(error.name, error.known)
    return message(f"sentence_lacks_{error.problem}", name=error.name, within=error.within, hint=hint)
