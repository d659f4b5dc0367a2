"""Common given names and surnames, loaded from their packages when a column first needs them."""

import importlib
import re
from functools import cache

from msgspec import Struct

COMMON_LOCALES = ("en_US", "en_GB", "en_NZ")
OTHER_LOCALES = ("en", "en_IE", "en_IN", "de_DE", "es_ES")
# The Japanese surnames come commonest first. A given name that can be written in many ways is a popular one.
COMMON_SURNAMES, COMMONEST_SURNAMES = 900, 30
SPELLINGS_OF_POPULAR = 10
COMMON_ENDINGS = tuple("子美郎朗太介輔也哉香奈菜恵江代夫雄男之彦樹斗翔花衣咲里織紀一二司志平人")


class NameList(Struct, frozen=True):
    given: frozenset[str]
    surnames: frozenset[str]
    alone: frozenset[str]
    """Those that are recognizable without the other half of a name."""


@cache
def latin_names() -> NameList:
    """English names, some from other languages, and Japanese ones in the form that `short_vowels` gives."""
    from japanese_personal_name_dataset import load_dataset

    men, women, families = load_dataset("org", include_last_names=True)
    popular = [entry for entry in (*men.values(), *women.values()) if len(entry["kanji"]) >= SPELLINGS_OF_POPULAR]
    given = {short_vowels(entry["en"]) for entry in popular}
    surnames = [short_vowels(entry["en"]) for entry in families.values()]
    common_given, common_surnames = _from_faker(COMMON_LOCALES)
    other_given, other_surnames = _from_faker(OTHER_LOCALES)
    japanese_alone = {name for name in (*given, *surnames[:COMMON_SURNAMES]) if len(name) > 3}
    return NameList(
        given=frozenset(given | common_given | other_given),
        surnames=frozenset({*surnames} | common_surnames | other_surnames),
        alone=frozenset(japanese_alone | common_given | common_surnames),
    )


@cache
def japanese_names() -> NameList:
    """In kanji and in hiragana."""
    from japanese_personal_name_dataset import load_dataset

    men, women, families = load_dataset("org", include_last_names=True)
    given = {name for names in (men, women) for reading, entry in names.items() for name in (reading, *entry["kanji"])}
    readings = [entry["reading"] for entry in families.values()]
    # Alone, most single characters and many spellings of given names are ordinary words.
    alone = {name for rank, name in enumerate(families) if len(name) > 1 or rank < COMMONEST_SURNAMES}
    alone.update(reading for reading in readings[:COMMON_SURNAMES] if len(reading) > 2)
    for reading, entry in (*men.items(), *women.items()):
        if len(entry["kanji"]) >= SPELLINGS_OF_POPULAR:
            alone.update(name for name in entry["kanji"] if len(name) > 1 and name.endswith(COMMON_ENDINGS))
            if len(reading) > 2:
                alone.add(reading)
    return NameList(frozenset(given), frozenset({*families, *readings}), frozenset(alone))


def short_vowels(name: str) -> str:
    """One spelling for Sato, Satou and Satoh."""
    return re.sub(r"(?<=o)(?:[ou]|h(?![aeiouy]))|(?<=u)u", "", name)


def _from_faker(locales: tuple[str, ...]) -> tuple[set[str], set[str]]:
    providers = [importlib.import_module(f"faker.providers.person.{locale}").Provider for locale in locales]
    given = {name.casefold() for provider in providers for name in provider.first_names}
    return given, {name.casefold() for provider in providers for name in provider.last_names}
