"""Publishing, to a bare repository on this disk."""

import subprocess
import sys

import pandas as pd
import pytest
from samples import append, replace_in, run, write_files


@pytest.fixture
def origin(blog, git_user, tmp_path):
    run("git", "init", "--bare", tmp_path / "origin.git")
    run("git", "init", blog)
    run("git", "-C", blog, "remote", "add", "origin", tmp_path / "origin.git")
    return tmp_path / "origin.git"


def published(origin):
    return run("git", "-C", origin, "ls-tree", "-r", "--name-only", "gh-pages").splitlines()


def commits(origin):
    return int(run("git", "-C", origin, "rev-list", "--count", "gh-pages"))


def push_by_hand(origin, files, *, onto_site):
    clone = origin.with_name("clone")
    run("git", "clone", *(["--branch", "gh-pages"] if onto_site else []), origin, clone)
    write_files(clone, files)
    for command in (["add", "."], ["commit", "-m", "By hand"], ["push", "origin", "HEAD:refs/heads/gh-pages"]):
        run("git", "-C", clone, *command)


def test_the_site_is_pushed_without_drafts_sources_or_a_local_branch(blog, origin, kaiki_command):
    write_files(blog, {"posts/soon/post.toml": "draft = true", "posts/soon/en.md": "# Soon"})
    assert kaiki_command("publish", blog).status == 0
    names = published(origin)
    assert {"index.html", ".nojekyll", "ja/walk/index.html"} <= set(names)
    assert not [name for name in names if "soon" in name or name.endswith(("walk.csv", ".md", ".toml"))]
    assert "location.reload" not in run("git", "-C", origin, "show", "gh-pages:en/walk/index.html")
    assert run("git", "-C", blog, "branch") == ""


def test_history_and_cname_are_kept_and_no_change_makes_no_commit(blog, origin, kaiki_command):
    kaiki_command("publish", blog)
    push_by_hand(origin, {"CNAME": "example.com\n"}, onto_site=True)
    append(blog / "posts/walk/en.md", "\nMore.\n")
    assert kaiki_command("publish", blog).status == 0
    assert "CNAME" in published(origin) and commits(origin) == 3
    assert "up to date" in kaiki_command("publish", blog).out and commits(origin) == 3


def test_columns_that_are_not_online_yet_are_named_even_after_a_build(blog, origin, kaiki_command):
    assert "did not before" not in kaiki_command("publish", blog).err
    kaiki_command("build", blog)
    table = blog / "posts/walk/walk.csv"
    pd.read_csv(table).assign(arrears=[0, 3, 1, 0, 2, 7, 1, 4], Email="a@example.com").to_csv(table, index=False)
    replace_in(blog / "posts/walk/post.toml", "[data]", "[data]\npeople = false")
    assert "minutes → arrears and minutes" in kaiki_command("review", blog, "--accept").out
    for command in ("build", "publish"):
        assert "posts/walk now publishes columns that it did not before: arrears." in kaiki_command(command, blog).err
        assert "did not before" not in kaiki_command(command, blog).err


def test_the_only_post_can_be_taken_down(blog, origin, kaiki_command):
    kaiki_command("publish", blog)
    replace_in(blog / "posts/walk/post.toml", "[data]", "draft = true\n[data]")
    assert kaiki_command("publish", blog).status == 0
    assert not [name for name in published(origin) if "walk" in name]


def test_someone_elses_site_is_not_replaced(blog, origin, kaiki_command):
    push_by_hand(origin, {"index.html": "theirs"}, onto_site=False)
    assert kaiki_command("publish", blog).status == 2
    assert published(origin) == ["index.html"]


def test_a_failed_build_publishes_nothing(blog, origin, kaiki_command):
    append(blog / "posts/walk/en.md", "\n{{ nothing }}\n")
    assert kaiki_command("publish", blog).status == 2
    assert run("git", "-C", origin, "branch") == ""


def test_each_missing_step_is_named(blog, git_user, kaiki_command):
    assert "git init" in kaiki_command("publish", blog).err
    run("git", "init", blog)
    assert "git remote add origin" in kaiki_command("publish", blog).err


@pytest.mark.skipif(sys.platform == "win32", reason="The hook uses a POSIX signal.")
def test_a_killed_publish_leaves_no_branch(blog, origin):
    hook = write_files(blog, {".git/hooks/pre-push": '#!/bin/sh\nread id < pid\nkill -9 "$id"\nexit 1\n'})
    (hook / ".git/hooks/pre-push").chmod(0o755)
    with subprocess.Popen([sys.executable, "-m", "kaiki", "publish"], cwd=blog) as publishing:
        (blog / "pid").write_text(f"{publishing.pid}\n")
    assert publishing.returncode == -9
    assert run("git", "-C", blog, "for-each-ref") == ""


def test_the_users_git_settings_change_no_published_file(blog, origin, kaiki_command):
    run("git", "-C", blog, "config", "core.autocrlf", "true")
    write_files(blog, {".git/info/exclude": "*.csv\n", ".gitattributes": "* text\n"})
    assert kaiki_command("publish", blog).status == 0
    table = subprocess.check_output(["git", "-C", origin, "show", "gh-pages:en/walk/tables/ols-coefficients.csv"])
    assert table.endswith(b"\r\n")
