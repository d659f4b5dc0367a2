"""Sentences for the terminal, in the user's language. Nothing that is written to an output file comes from here."""

import locale
import os
from pathlib import Path

from .messages import Language, Translator, catalog_beside

LOCALE_VARIABLES = ("KAIKI_LANG", "LC_ALL", "LC_MESSAGES", "LANG")


def terminal_language() -> Language:
    name = next(filter(None, map(os.environ.get, LOCALE_VARIABLES)), None) or locale.getlocale()[0] or ""
    return "ja" if name.lower().startswith("ja") else "en"


class TerminalMessages:
    """The sentences of terminal.toml in a module's folder: `message = TerminalMessages(__file__)`."""

    def __init__(self, source: str) -> None:
        self.path = str(Path(source).with_name("terminal.toml"))

    def __contains__(self, key: str) -> bool:
        return key in catalog_beside(self.path)

    def __call__(self, key: str, /, **values: object) -> str:
        return str(Translator(terminal_language(), catalog_beside(self.path))(key, **values))
