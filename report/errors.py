"""The error that a user can mend, and help with misspelt names."""

import difflib
import unicodedata
from collections.abc import Iterable, Mapping

NAMES_LISTED = 12


class InputError(ValueError):
    """Bad input. The command prints the message alone and exits with status 2."""


def fold(name: str) -> str:
    """The form in which names are compared: without case, width or outer spaces."""
    return unicodedata.normalize("NFKC", name).strip().casefold()


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name or, when none is near, lists them."""
    names = {fold(option): option for option in known}
    if nearest := difflib.get_close_matches(fold(name), names, n=1, cutoff=0.5):
        return f'Did you mean "{names[nearest[0]]}"?'
    if not names:
        return "There is nothing to choose from."
    listed = ", ".join(list(names.values())[:NAMES_LISTED])
    return f"Choose from: {listed}{', ...' if len(names) > NAMES_LISTED else '.'}"


def match_name(name: str, known: Iterable[str], kind: str) -> str:
    """The known name that the user means. `kind` is what to call it in an error, such as "column"."""
    options = list(known)
    if name in options:
        return name
    matches = [option for option in options if fold(option) == fold(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        quoted = " or ".join(f'"{match}"' for match in matches)
        raise InputError(f'The {kind} "{name}" could be {quoted}. Type it exactly.')
    raise InputError(f'There is no {kind} "{name}". {suggest(name, options)}')


def match_column(name: str, labels: Mapping[str, str]) -> str:
    """`labels` gives each column's name without its unit, which is enough where only one column has it."""
    labelled = [column for column, label in labels.items() if fold(label) == fold(name)]
    if len(labelled) == 1 and fold(name) not in map(fold, labels):
        return labelled[0]
    return match_name(name, labels, "column")
