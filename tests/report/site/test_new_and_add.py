import json
import tomllib

import pytest
from samples import STARTER, append, find_program, read_files, rent_table, run, visible_text, write_files

from kaiki.generated.saving import new_post_folder

RENT = "家賃（万円）"


def test_new_copies_the_starter_posts(kaiki_command, tmp_path):
    assert kaiki_command("new", "blog").status == 0
    starter = {name: content for name, content in read_files(STARTER / "posts").items() if "__pycache__" not in name}
    assert read_files(tmp_path / "blog/posts") == starter
    assert ".kaiki-cache/" in (tmp_path / "blog/.gitignore").read_text()


def test_an_empty_blog_builds(kaiki_command, tmp_path):
    kaiki_command("new", "blog", "--empty")
    assert kaiki_command("build", "blog").status == 0
    assert {"index.html", "404.html", ".nojekyll", "ja/index.html"} <= set(read_files(tmp_path / "blog/site"))


def test_the_workflow_passes_actionlint(kaiki_command, tmp_path):
    kaiki_command("new", "blog", "--empty")
    assert run(find_program("actionlint"), tmp_path / "blog/.github/workflows/pages.yml") == ""


@pytest.mark.parametrize("command", [("new", "blog"), ("add", "blog/posts/walk/walk.csv", "--site", "blog")])
def test_nothing_is_overwritten(blog, kaiki_command, command):
    before = read_files(blog)
    done = kaiki_command(*command)
    assert done.status == 2 and "never overwrites" in done.err
    assert read_files(blog) == before


def test_a_failed_add_leaves_nothing(blog, kaiki_command):
    before = read_files(blog)
    assert kaiki_command("add", blog / "posts/walk/walk.csv", "-y", "no", "--site", blog, "--slug", "two").status == 2
    assert read_files(blog) == before and not (blog / "posts/two").exists()


def test_an_added_post_keeps_its_options_and_words_and_follows_the_data(blog, kaiki_command, tmp_path):
    rent_table(60).to_csv(tmp_path / "rent.csv", index=False)
    options = ["-y", RENT, "--log", RENT, "--exclude", "築年数（年）", "--reference", "区=練馬区"]
    reported = json.loads(kaiki_command("report", "rent.csv", "--json", *options).out)
    assert kaiki_command("add", "rent.csv", "--site", blog, "--lang", "ja", *options).status == 0
    post = blog / "posts/rent"
    assert tomllib.loads((post / "post.toml").read_text(encoding="utf-8"))["analyses"]["model"]["log"] == [RENT]

    append(post / "ja.md", "\n私が調べたのは{{ ols.rows_used }}件です。\n")
    kaiki_command("build", blog)
    assert json.loads((blog / "site/results/rent.json").read_bytes())["analyses"] == reported["analyses"]
    rent_table(75).to_csv(post / "rent.csv", index=False)
    kaiki_command("build", blog)
    text = visible_text(blog / "site/ja/rent/index.html")
    assert "私が調べたのは75件です。" in text and "60行" not in text


def test_git_keeps_the_bytes_of_a_table(kaiki_command, git_user, tmp_path):
    blog = write_files(tmp_path / "blog", {".gitattributes": "* text=auto", "posts/a/a.csv": "x,y\r\n1,2\n"})
    assert kaiki_command("new", blog, "--empty").status == 0
    for command in (["init"], ["add", "--force", "."], ["commit", "-m", "Start"]):
        run("git", "-C", blog, *command)
    run("git", "-c", "core.autocrlf=true", "clone", blog, tmp_path / "clone")
    assert (tmp_path / "clone/posts/a/a.csv").read_bytes() == b"x,y\r\n1,2\n"


@pytest.mark.parametrize("slug", ["con", "NUL", "com1", "aux.2026", "v1."])
def test_a_slug_that_windows_reserves_is_refused(blog, kaiki_command, slug):
    done = kaiki_command("add", blog / "posts/walk/walk.csv", "--site", blog, "--slug", slug)
    assert done.status == 2 and "Windows" in done.err


def test_a_slug_may_begin_like_a_reserved_one(blog):
    assert [new_post_folder(blog, blog, slug).name for slug in ("control", "v1.2")] == ["control", "v1.2"]
