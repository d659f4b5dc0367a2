"""Makes Markdown work inside <details>, as it does on GitHub. Python-Markdown waits for an attribute that says so."""

import re

OPENING = re.compile(r" {0,3}<details\b", re.IGNORECASE)
CLOSING = re.compile(r"</details>", re.IGNORECASE)
TAG = re.compile(r"(?:^ {0,3}|(?<=>))<(details|summary)\b(?![^<>]*\bmarkdown=)", re.IGNORECASE)


def open_folds(lines: list[str]) -> list[str]:
    """The lines with that attribute, and without the indent that is usual inside an HTML element."""
    result: list[str] = []
    margins: list[int] = []
    is_unbroken = False  # Whether there has been no blank line since a fold opened.
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        is_unbroken = is_unbroken and bool(line.strip())
        margin = margins[-1] if margins else 0
        text = (
            line.lstrip(" ") if is_unbroken and line.lstrip(" ").startswith("<") else line[min(margin, _indent(line)) :]
        )
        if OPENING.match(text):
            margins.append(max(margin, _indent(following)))
            is_unbroken = True
        result.append(TAG.sub(_asking_for_markdown, text) if margins else text)
        if margins and CLOSING.search(text):
            margins.pop()
            is_unbroken = False
    return result


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _asking_for_markdown(tag: re.Match[str]) -> str:
    return f'<{tag[1]} markdown="{"span" if tag[1].lower() == "summary" else "block"}"'
