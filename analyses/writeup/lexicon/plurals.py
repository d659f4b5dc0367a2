"""The number of an English label."""

import re

# What follows the noun: a preposition, or a participle as in "nights stayed".
PREPOSITION = re.compile(r" (?:of|per|in|to|for|on|at|by|from|with|since|after|before) | (?:[a-z]+ed|sold|spent)$")
PLURAL = re.compile(r"[A-Za-z]{2}[a-z](?<![aisu])(?<!ic)(?<![Ss]pecie)(?<![Ss]erie)(?<![Nn]ew)s$|\bchildren$")


def is_plural(label: str) -> bool:
    """In English: "sales" and "days of absence", but not "status" or "number of visits"."""
    return not label.startswith("“") and bool(PLURAL.search(PREPOSITION.split(label)[0]))


def singular(label: str) -> str:
    """Of a label that `is_plural`: "day of absence"."""
    head = PREPOSITION.split(label)[0]
    return re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<=child)ren$|s$", "", re.sub("ies$", "y", head)) + label.removeprefix(
        head
    )
