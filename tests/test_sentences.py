"""Japanese and English say the same things."""

import ast
import re
import tomllib

import pytest
from samples import ROOT, STARTER

TOML_FILES = sorted(path for folder in ("report", "analyses") for path in (ROOT / folder).rglob("*.toml"))
CATALOGS = [path for path in TOML_FILES if path.parent.name != "lexicon"]
SOURCES = sorted(path for folder in ("report", "analyses") for path in (ROOT / folder).rglob("*.py"))
SPEAKERS = [
    path for path in SOURCES if re.search(r"(?m)^message = .*Messages\(__file__", path.read_text(encoding="utf-8"))
]
# A field with a bar or a colon and words chooses between singular and plural, which Japanese does not need.
PLURAL_ONLY = re.compile(r"\{\w+:[^{}#]*\|[^{}#]*\}")
# The forms of a column's adjective and verb, of which each language takes those that its grammar needs.
INFLECTED = {"more", "most", "by_more", "goes", "went", "less", "least", "returns", "returned", "larger", "grows"}
JAPANESE = re.compile(r"[ぁ-んァ-ヶ一-龠]")


def fields(sentence):
    found = re.findall(r"\{\{ ([\w.:]+) \}\}|\{(\w+)", PLURAL_ONLY.sub("", sentence))
    return {(placeholder, name) for placeholder, name in found if name not in INFLECTED}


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


@pytest.mark.parametrize("path", SPEAKERS, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_terminal_message_exists_and_is_given_its_values(path):
    catalog = tomllib.loads(path.with_name("terminal.toml").read_text(encoding="utf-8"))
    for call in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        match call:
            case ast.Call(ast.Name("message"), [ast.Constant(key)], keywords) if all(word.arg for word in keywords):
                wanted = {name for text in catalog[key].values() for name in re.findall(r"\{(\w+)[:}]", text)}
                assert wanted <= {word.arg for word in keywords}, key


def test_no_error_is_worded_in_the_code():
    worded = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in SOURCES
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "InputError" and call.args
        for node in (call.args[0].values if isinstance(call.args[0], ast.JoinedStr) else call.args)
        if isinstance(node, ast.Constant) and re.search(r"[a-z] [a-z]", node.value)
    ]
    assert worded == []
