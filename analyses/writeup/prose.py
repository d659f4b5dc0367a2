"""English capitals: a heading loses them inside a sentence, and whatever starts a sentence gains one."""

import re
from typing import Any

from kaiki import Translator, find_prefecture

from . import lexicon

# A name such as "x" or "lifeExp" keeps its case at the start of a sentence.
PLAIN_WORDS = re.compile(r"([a-z]{3,}|ad|in|no|on)([ ,’-]|$)")
CAPITALIZED, WORD = re.compile(r"(?<![\w.])[A-Z][a-z]+(?![\w.])"), re.compile(r"[A-Za-z]+")
PLACE_FOLLOWS = (" to ", " from ", " in ")
OPENING_FIELD = re.compile(r"(?:\*\*)?\{(\w+)\}.*\.$")


class Prose(Translator):
    """Its `label` suits the middle of a sentence. `bare_label` and `axis` keep a heading's capitals."""

    def label(self, column: str) -> str:
        label, words = super().label(column), WORD.findall(column)
        if self.language != "en" or is_question(label, self) or " / " in column:
            return label
        label = re.sub("^The ", "the ", label)
        # The author's own label is left alone.
        if not words or words[0].lower() not in label.lower():
            return label
        is_title_case = all(word[0].isupper() for word in words if len(word) > 3)

        def lowered(word: re.Match[str]) -> str:
            is_place = label[: word.start()].endswith(PLACE_FOLLOWS) or find_prefecture(word[0])
            is_plain = (is_title_case or not word.start()) and not (is_place or lexicon.says("proper", word[0]))
            return word[0].lower() if is_plain else word[0]

        return CAPITALIZED.sub(lowered, label)

    def __call__(self, key: str, /, **values: object) -> Any:
        if opening := OPENING_FIELD.match(self.catalog.get(key, {}).get(self.language, "")):
            match first := values.get(opening[1]):
                case str() if type(first) is str:
                    values[opening[1]] = capital(first, self)
                case [str() as head, *rest] if type(head) is str:
                    values[opening[1]] = [capital(head, self), *rest]
        return super().__call__(key, **values)


def capital(text: str, t: Translator) -> str:
    """As it starts an English sentence or a title."""
    return text[0].upper() + text[1:] if t.language == "en" and PLAIN_WORDS.match(text) else text


def is_question(label: str, t: Translator) -> bool:
    """Only such a label gains quotation marks in a sentence."""
    return t.format(label) != label
