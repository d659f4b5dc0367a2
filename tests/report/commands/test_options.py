"""One declaration of an option serves the command line, `kaiki.report` and post.toml."""

import ast
import json
import shlex
import tomllib

import numpy as np
import pandas as pd
import pytest
from samples import ROOT, find_program, rent_table, run

import kaiki
from kaiki.commands.cli import app
from kaiki.commands.parameters import options_as_flags, request_from
from kaiki.core.option_syntax import as_python, options_written
from kaiki.generated.request import ALL_OPTIONS, make_request

EXAMPLES = [
    ("features", ["区", "floor area"], '-x 区 -x "floor area"'),
    ("reference", {"区": "中野区"}, "--reference 区=中野区"),
    ("skip_rows", [3, 4], "--skip-row 3 --skip-row 4"),
    ("interact", ["a:b"], "--interact a:b"),
    ("model", "poisson", "--model poisson"),
    ("group", "店", "--group 店"),
    ("group", False, "--no-group"),
    ("time", ["年", "月"], "--time 年 --time 月"),
    ("time", False, "--no-time"),
    ("weights", False, "--no-weights"),
    ("search", False, "--no-search"),
    ("fill_gaps", False, "--no-fill"),
    ("pool_levels", False, "--no-pool"),
    ("intercept", False, "--no-intercept"),
    ("hide", ["Price ($)"], '--hide "Price ($)"'),
    ("separator", ";", '--separator ";"'),
    ("header_row", 0, "--header-row 0"),
    ("keep_hidden", True, "--keep-hidden"),
    ("people", True, "--people"),
    ("people", False, "--no-people"),
]


def parsed(arguments):
    return request_from(app.commands["report"].make_context("report", ["table.csv", *arguments]).params)


@pytest.mark.parametrize(("name", "value", "flags"), EXAMPLES)
def test_advice_in_each_syntax_can_be_typed_back(name, value, flags):
    t = kaiki.Translator("en")
    assert tomllib.loads(t.option(name, value)) == {name: value}
    with options_written(as_python):
        keyword, _, literal = t.option(name, value).partition("=")
        assert (keyword, ast.literal_eval(literal)) == (name, value)
    with options_as_flags():
        assert t.option(name, value) == flags
    assert parsed(shlex.split(flags)) == make_request({name: value}) != make_request({})


def test_the_published_command_asks_for_the_same_report():
    request = make_request({name: value for name, value, _ in EXAMPLES if name != "hide"})
    assert parsed(shlex.split(request.command("table.csv", []))[3:]) == request


def test_python_may_give_numbers_and_arrays_for_names():
    given = {"target": 0, "features": pd.Index([1, 2, 2]), "skip_rows": np.array([5]), "positive": True, "log": "a"}
    expected = {"target": "0", "features": ("1", "2"), "skip_rows": (5,), "positive": ("True",), "log": ("a",)}
    assert make_request(given).model == expected


def test_a_misspelt_keyword_gets_the_right_one():
    with pytest.raises(kaiki.InputError, match='"features"'):
        kaiki.report(rent_table(), "家賃", featurs=["区"])


@pytest.mark.parametrize("word", ["a b", "it's", "(円)", "$HOME", "a`b`", 'say "a"', "a\\", "Yes!", "a!b", "", "a&b"])
def test_a_quoted_word_comes_through_a_shell_whole(word):
    script = f"printf %s {kaiki.shell_word(word)}"
    assert run(find_program("bash"), input=script) == word


@pytest.mark.parametrize("word", ["floor area", "家賃（万円）", "a&b", "it's", "Price ($)", "C:\\My Blog"])
def test_ordinary_words_get_the_quotes_that_cmd_exe_knows(word):
    assert kaiki.shell_word(word) == f'"{word}"'


@pytest.mark.parametrize("page", ["commands.md", "commands.ja.md"])
def test_the_manual_names_every_option(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    flags = [flag for option in ALL_OPTIONS.values() for flag in (*option.flags, option.off_flag) if flag]
    assert [flag for flag in flags if f"`{flag}" not in text] == []


def test_a_separator_reaches_the_reader(kaiki_command, tmp_path):
    (tmp_path / "odd.csv").write_text("a~b\n1~2\n3~5\n4~4\n")
    columns = json.loads(kaiki_command("report", "odd.csv", "--separator", "~", "--json").out)["data"]["columns"]
    assert [column["name"] for column in columns] == ["a", "b"]


def test_a_step_is_a_positive_number():
    assert make_request({"step": {"area": "2.5", "age": 10}}).model == {"step": {"area": 2.5, "age": 10}}
    for size in ("0", "ten", "inf", "nan"):
        with pytest.raises(kaiki.InputError, match="step"):
            make_request({"step": {"area": size}})
