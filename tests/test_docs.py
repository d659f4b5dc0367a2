"""The examples in the docs run as they are written."""

import re
import shlex
import shutil
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest
from samples import ROOT, append, replace_in, run, visible_text, write_files
from serving import serving

DOCS = ROOT / "docs"
PAGES = [*ROOT.glob("*.md"), *DOCS.glob("*.md")]
EXAMPLE_ORIGIN = "https://github.com/YOUR-NAME/YOUR-REPOSITORY.git"


def examples(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)
    return [(language, text) for language, text in found if language in languages]


def build_english_post(kaiki_command, files):
    write_files(Path(), {"kaiki.toml": "", "posts/rent/rent.csv": (DOCS / "rent.csv").read_bytes(), **files})
    done = kaiki_command("build")
    assert done.status == 0, done.err
    return visible_text(Path("site/en/rent/index.html"))


@pytest.mark.parametrize(
    ("page", "language", "sentence"),
    [("tutorial.md", "en", r"explain \d\d% of .* 160 flats"), ("tutorial.ja.md", "ja", r"160件の家賃.*、\d\d%を")],
)
def test_the_tutorial_publishes_a_post_through_next_months_table(
    kaiki_command, git_user, monkeypatch, page, language, sentence
):
    origin = Path("origin.git").absolute()
    run("git", "init", "--bare", origin)
    for table in ("rent.csv", "rent-next.csv"):
        shutil.copy(DOCS / table, ".")
    monkeypatch.setenv("KAIKI_LANG", language)
    edited, refusal = {"markdown": f"{language}.md", "toml": "post.toml"}, None

    def online(language):
        return visible_text(run("git", "-C", origin, "show", f"gh-pages:{language}/rent/index.html"))

    for kind, text in examples(page, "sh", "diff", "text", *edited):
        if kind in edited:
            append(Path("posts/rent", edited[kind]), f"\n{text}")
        elif kind == "diff":
            old, new = (line[1:] for line in text.splitlines())
            replace_in(Path("posts/rent", edited["markdown"]), old, new)
        elif kind == "text":
            assert refusal.status == 2 and text.strip() in refusal.err and f"{language}.md:" in refusal.err
            assert re.search(sentence, online(language))
            refusal = None
        for program, *arguments in map(shlex.split, text.splitlines() if kind == "sh" else []):
            assert refusal is None, refusal.err
            if program == "cd":
                monkeypatch.chdir(*arguments)
            elif program == "cp":
                shutil.copy(*arguments)
            elif program == "git":
                run("git", *(origin if word == EXAMPLE_ORIGIN else word for word in arguments))
            elif arguments == ["serve"]:
                with serving(Path(), (sys.executable, "-m", program, "serve")) as address:
                    assert "家賃" in visible_text(urlopen(f"{address}{language}/rent/").read())
            else:
                assert program == "kaiki"
                refusal = done if (done := kaiki_command(*arguments)).status else None
    assert re.search(sentence.replace("160", "200"), online(language)) and new in online(language)
    assert all(words in online("en") for words in ("Rent (¥10,000)", "Nerima", "Adachi"))
    assert "columns." not in kaiki_command("build").err


def test_the_documented_analysis(kaiki_command):
    example = dict(examples("analyses.md", "python", "toml", "markdown"))
    files = {
        "analyses/medians.py": example["python"],
        "posts/rent/post.toml": f'[data]\nfile = "rent.csv"\n{example["toml"]}',
        "posts/rent/en.md": f"# Medians\n\n{example['markdown']}",
    }
    text = build_english_post(kaiki_command, files)
    assert re.search(r"Nakano is \d+\.\d\.", text) and "The median in each group" in text and "練馬区" in text


def test_the_documented_post_and_theme_override(kaiki_command):
    example = dict(examples("posts.md", "python", "toml", "markdown") + examples("theme.md", "jinja"))
    files = {
        "posts/rent/prepare.py": example["python"],
        "posts/rent/post.toml": example["toml"],
        "posts/rent/en.md": example["markdown"],
        "templates/base.html": example["jinja"],
    }
    text = build_english_post(kaiki_command, files)
    assert int(re.search(r"Across (\d+) flats", text)[1]) < 160
    assert "Nerima" in text and "築浅" in text and "CC BY 4.0" in text


def test_the_documented_python_call(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shutil.copy(DOCS / "rent.csv", ".")
    exec(dict(examples("commands.md", "python"))["python"], {})
    index, r_squared = capsys.readouterr().out.split()
    assert Path(index).is_file() and 0.5 < float(r_squared) < 1


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]+`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
