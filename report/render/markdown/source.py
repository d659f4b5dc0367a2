"""A Markdown file as the author typed it, for errors that name the file and the line."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import unquote

from ...core.errors import InputError


@dataclass
class Source:
    where: str
    prose: str = ""
    """The text with its code, formulas and comments blanked out. Every line keeps its number."""

    def line_of(self, text: str) -> int:
        """The first line that has this link address or other text, by preference as a whole word."""
        found = -1
        for spelling in (text, unquote(text), text.replace("&", "&amp;")):
            start = self.prose.find(spelling)
            while start >= 0 and spelling:
                if self._is_whole_word(start, start + len(spelling)):
                    return self.line_at(start)
                found = start if found < 0 else found
                start = self.prose.find(spelling, start + 1)
        return self.line_at(max(found, 0))

    def line_at(self, position: int) -> int:
        return self.prose.count("\n", 0, position) + 1

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.where}:{line}: {problem}")

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Puts the file and this line before the message of any InputError."""
        try:
            yield
        except InputError as error:
            raise self.error(line, str(error)) from None

    def _is_whole_word(self, start: int, end: int) -> bool:
        neighbours = self.prose[max(start - 1, 0) : start] + self.prose[end : end + 1]
        return not re.search(r"[\w./#-]", neighbours)
