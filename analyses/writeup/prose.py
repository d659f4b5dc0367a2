"""Labels for the middle of a sentence. In English they lose their capitals, and whatever starts one gains one."""

import re
from functools import cache
from typing import Any

from kaiki import Translator, find_prefecture

from . import lexicon
from .headings import as_share, is_noun, is_quoted, is_sentence, quoted, spelled_out

# A name such as "x" or "lifeExp" keeps its case at the start of a sentence.
PLAIN_WORDS = re.compile(r"([a-z]{3,}|ad|in|no|on)([ ,’-]|$)")
CAPITALIZED, WORD = re.compile(r"(?<![\w.])[A-Z][a-z]+(?![\w.])"), re.compile(r"[A-Za-z]+")
# "Disp." would end a sentence with two stops.
LAST_DOT = re.compile(r"(?<=[a-z]{2})\.$")
PLACE_FOLLOWS = (" to ", " from ", " in ")
INNER_QUOTES = str.maketrans("「」", "『』")
QUOTED_FIELD = re.compile(r"[「“]\{(\w+)\}[」”]")
OPENING_FIELD = re.compile(r"(?:\*\*)?\{(\w+)\}.*\.$")


class Prose(Translator):
    """Its `label` suits the middle of a sentence. `bare_label` and `axis` keep a heading's capitals."""

    def label(self, column: str) -> str:
        label = super().label(column)
        if self.format(label) != label:
            return quoted(str(label), self.language)
        if " / " in column:
            return label
        if is_sentence(label):
            return quoted(label, self.language)
        # The author's own label is left alone.
        words = WORD.findall(column)
        if self.language != "en" or not words or words[0].lower() not in label.lower():
            return re.sub("^The ", "the ", label) if self.language == "en" else label
        plain = LAST_DOT.sub("", self._lowered(spelled_out(label), words))
        if (unit := self.words(column).unit) == "%" and (share := as_share(plain)) != plain:
            return share
        return plain if is_noun(plain, unit not in ("", "points")) else quoted(label, self.language)

    def _lowered(self, label: str, words: list[str]) -> str:
        label = re.sub("^The ", "the ", label)
        is_title_case = all(word[0].isupper() for word in words if len(word) > 3)

        def lowered(word: re.Match[str]) -> str:
            is_place = label[: word.start()].endswith(PLACE_FOLLOWS) or find_prefecture(word[0])
            is_plain = (is_title_case or not word.start()) and not (is_place or lexicon.says("proper", word[0]))
            return word[0].lower() if is_plain else word[0]

        return CAPITALIZED.sub(lowered, label)

    def __call__(self, key: str, /, **values: object) -> Any:
        template = self.catalog.get(key, {}).get(self.language, "")
        quoted_fields, opening = _fields_of(template)
        for name in quoted_fields:
            if isinstance(value := values.get(name), str) and ("「" in value or is_quoted(value)):
                values[name] = (value[1:-1] if is_quoted(value) else value).translate(INNER_QUOTES)
        if opening:
            match first := values.get(opening[1]):
                case str() if type(first) is str:
                    values[opening[1]] = capital(first, self)
                case [str() as head, *rest] if type(head) is str:
                    values[opening[1]] = [capital(head, self), *rest]
        return super().__call__(key, **values)


@cache
def _fields_of(template: str) -> tuple[list[str], re.Match[str] | None]:
    return QUOTED_FIELD.findall(template), OPENING_FIELD.match(template)


def capital(text: str, t: Translator) -> str:
    """As it starts an English sentence or a title."""
    return text[0].upper() + text[1:] if t.language == "en" and PLAIN_WORDS.match(text) else text


def is_question(label: str, t: Translator) -> bool:
    """Or a statement. Both are quoted in a sentence."""
    return t.format(label) != label or (is_quoted(label) and is_sentence(label))
