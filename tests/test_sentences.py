"""Japanese and English say the same things."""

import re
import tomllib

import pytest
from samples import ROOT, STARTER

TOML_FILES = sorted(path for folder in ("report", "analyses") for path in (ROOT / folder).rglob("*.toml"))
CATALOGS = [path for path in TOML_FILES if path.parent.name != "lexicon"]
# A field with a bar or a colon and words chooses between singular and plural, which Japanese does not need.
PLURAL_ONLY = re.compile(r"\{\w+:[^{}#]*\|[^{}#]*\}")
JAPANESE = re.compile(r"[ぁ-んァ-ヶ一-龠]")


def fields(sentence):
    return set(re.findall(r"\{\{ ([\w.:]+) \}\}|\{(\w+)", PLURAL_ONLY.sub("", sentence)))


@pytest.mark.parametrize("path", CATALOGS, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_sentence_has_both_languages_with_the_same_fields(path):
    for key, versions in tomllib.loads(path.read_text(encoding="utf-8")).items():
        assert set(versions) == {"ja", "en"}, key
        assert fields(versions["ja"]) == fields(versions["en"]), key
        assert not JAPANESE.search(versions["en"]), key


@pytest.mark.parametrize("slug", ["boston", "iris"])
def test_a_starter_post_shows_the_same_results_in_both_languages(slug):
    ja, en = (
        set(re.findall(r"\{\{.+?\}\}", (STARTER / "posts" / slug / name).read_text(encoding="utf-8")))
        for name in ("ja.md", "en.md")
    )
    assert ja == en and ja
