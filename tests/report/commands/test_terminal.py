"""What the terminal shows, in either language and through any pipe."""

import os
import re
import subprocess
import sys
import time
import unicodedata

import pytest
from samples import read_files, rent_table, visible_text

from kaiki.commands.cli import app
from kaiki.core import progress
from kaiki.core.terminal import LOCALE_VARIABLES, terminal_language

JAPANESE = re.compile(r"[ぁ-んァ-ヶ一-龠]")
MISTAKES = [
    (["reprot"], "report"),
    (["report"], "FILE"),
    (["report", "a.csv", "--targt", "y"], "--target"),
    (["report", "a.csv", "--zzzzzzzz"], "--help"),
    (["report", "a.csv", "-y"], "-y"),
    (["report", "a.csv", "--json=1"], "--json"),
    (["report", "a.csv", "-y", "floor", "area"], "area"),
    (["report", "a.csv", "--header-row", "two"], "--header-row"),
    (["report", "a.csv", "--reference", "ward"], "COL=LEVEL"),
    (["report", "a.csv", "--group", "a", "--no-group"], "--no-group"),
    (["report", "a.csv", "--date-order", "ydm"], "ydm"),
    (["report", "a.csv", "--skip-row", "0"], ">= 1"),
    (["predict", "a.csv"], "NEW_ROWS"),
    (["serve", "--port", "70000"], "65535"),
    (["build"], "kaiki.toml"),
]


@pytest.fixture(params=["ja", "en"])
def language(request, monkeypatch):
    monkeypatch.setenv("KAIKI_LANG", request.param)
    return request.param


@pytest.fixture
def rent(tmp_path):
    rent_table(60).to_csv(tmp_path / "rent.csv", index=False)
    return "rent.csv"


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "ja_JP.UTF-8"}, "ja"),
        ({"LANG": "ja_JP", "LC_ALL": "C"}, "en"),
        ({"LANG": "C", "KAIKI_LANG": "ja"}, "ja"),
    ],
)
def test_the_language_follows_the_locale(monkeypatch, variables, expected):
    for name in LOCALE_VARIABLES:
        monkeypatch.setenv(name, variables.get(name, ""))
    assert terminal_language() == expected


@pytest.mark.parametrize("command", [[], *([name] for name in app.commands)], ids=str)
def test_help_describes_everything_in_the_users_language(kaiki_command, language, command):
    done = kaiki_command(*command, "--help")
    lines = [line for line in done.out.replace("\n" + " " * 30, "  ").splitlines() if line]
    assert done.status == 0 and len(lines) > 3
    assert all(re.search(r"\S  +\S", line) for line in lines if line.startswith("  "))
    assert {bool(JAPANESE.search(line)) for line in lines} == {language == "ja"}


@pytest.mark.parametrize(("arguments", "named"), MISTAKES, ids=str)
def test_a_mistake_in_the_command_is_named_in_the_users_language(kaiki_command, language, arguments, named):
    done = kaiki_command(*arguments)
    label, _, text = done.err.partition(": ")
    assert (done.status, done.out, label) == (2, "", {"ja": "エラー", "en": "Error"}[language])
    assert named in text and bool(JAPANESE.search(text)) == (language == "ja")


def test_the_files_do_not_depend_on_the_terminals_language(kaiki_command, monkeypatch, rent, tmp_path):
    for language in ("ja", "en"):
        monkeypatch.setenv("KAIKI_LANG", language)
        kaiki_command("report", rent, "-y", "家賃", "--out", language)
    assert read_files(tmp_path / "ja") == read_files(tmp_path / "en") != {}


def test_a_run_ends_with_its_finding_its_caution_and_what_to_open(kaiki_command, language, tmp_path):
    table = rent_table()
    table.loc[7, "家賃（万円）"] *= 100
    table.to_csv(tmp_path / "typo.csv", index=False)
    headline, caution, *advice, columns, page = kaiki_command("report", "typo.csv", "-y", "家賃").out.splitlines()
    text = visible_text(tmp_path / "typo-report" / language / "index.html")
    assert "面積" in headline and caution.partition(": ")[2][:15] in text
    assert any("--skip-row 8" in line for line in advice)
    assert "区" in columns and "物件ID" not in columns and page.endswith("index.html")


def test_a_long_step_is_named_through_a_pipe_and_a_short_one_is_not(capsys, monkeypatch):
    with progress.show_progress() as shown:
        shown.working("short")
    monkeypatch.setattr(progress, "LONGEST_SILENCE", 0.01)
    with progress.show_progress() as shown:
        shown.working("long")
        before, deadline = shown.last_spoke, time.monotonic() + 30
        while shown.last_spoke == before and time.monotonic() < deadline:
            time.sleep(0.01)
    assert set(re.findall(r"\] (\w+)", capsys.readouterr().err)) == {"long"}


def test_add_ends_well_through_a_cp932_pipe(blog, tmp_path):
    rent_table(30).rename(columns={"区": "Café²"}).to_csv(tmp_path / "café.csv", index=False)
    environment = os.environ | {"PYTHONIOENCODING": "cp932", "KAIKI_LANG": "ja"}
    command = [sys.executable, "-m", "kaiki", "add", tmp_path / "café.csv", "--site", blog]
    done = subprocess.run(command, capture_output=True, env=environment)
    assert done.returncode == 0 and "記事を作り" in done.stdout.decode("cp932")


def test_a_decomposed_file_name_is_found_under_either_spelling(blog, kaiki_command, tmp_path):
    composed = "データ.csv"
    decomposed = unicodedata.normalize("NFD", composed)
    rent_table(30).to_csv(tmp_path / decomposed, index=False)
    assert kaiki_command("add", decomposed, "--site", blog).status == 0
    post = blog / "posts/データ"
    assert composed in (post / "post.toml").read_text(encoding="utf-8") and (post / composed).is_file()
    (post / composed).rename(post / decomposed)
    assert kaiki_command("build", blog).status == 0


def test_a_comparison_ends_with_its_groups_and_the_models_caution(kaiki_command):
    table = rent_table()
    table.loc[7, "家賃（万円）"] *= 100
    table.to_csv("typo.csv", index=False)
    headline, caution, *_ = kaiki_command("report", "typo.csv", "-y", "家賃", "--compare", "区").out.splitlines()
    assert "区" in headline and caution.startswith("Caution: ")
