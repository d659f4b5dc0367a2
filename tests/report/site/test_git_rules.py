"""No table reaches git unless its author puts it there."""

import pytest
from samples import SMALL_BLOG, run, write_files

WITH_ADDRESSES = "Email,minutes,rent\n" + "".join(f"u{n}@example.com,{n % 7},{n * 37 % 11}\n" for n in range(30))
OLDER_POST = {"posts/walk/walk.csv": WITH_ADDRESSES, "posts/walk/.gitignore": "/walk.csv\n"}


def commit_all(blog, *options):
    for command in (["init"], ["add", *options, "."], ["commit", "--allow-empty", "-m", "All"]):
        run("git", "-C", blog, *command)
    return set(run("git", "-C", blog, "ls-files").splitlines())


def test_a_new_blog_commits_words_pictures_and_the_starters_tables_alone(kaiki_command, git_user, tmp_path):
    kaiki_command("new", "blog")
    kept = ["posts/a/post.toml", "posts/a/ja.md", "posts/a/prepare.py", "posts/a/photos/IMG_1.JPG"]
    tables = ["posts/a/may.csv", "posts/a/old/APRIL.XLSX", "posts/a/export", "posts/iris/staff.txt", "staff.CSV"]
    committed = commit_all(write_files(tmp_path / "blog", dict.fromkeys(kept + tables, "x")))
    assert committed >= {*kept, "posts/boston/boston.csv", "posts/iris/iris.csv"} and not committed & set(tables)


def test_an_older_blog_is_protected_next_month_and_after_git_rm(blog, kaiki_command, git_user):
    commit_all(
        write_files(blog, OLDER_POST | {".gitignore": "\ufeff/site/\r\nnotes.md\r\n", "posts/walk/notes.md": ""})
    )
    assert "Added rules" in kaiki_command("build", blog).err
    assert "Added rules" not in kaiki_command("build", blog).err
    assert "posts/walk/june.csv" not in commit_all(write_files(blog, {"posts/walk/june.csv": WITH_ADDRESSES}))
    run("git", "-C", blog, "rm", "-r", "posts")
    assert commit_all(blog) == {".gitignore", "kaiki.toml"} and (blog / "posts/walk/walk.csv").exists()


def test_an_added_table_that_later_gains_addresses_was_never_committed(blog, kaiki_command, git_user, tmp_path):
    write_files(tmp_path, {"plain.csv": SMALL_BLOG["posts/walk/walk.csv"]})
    assert kaiki_command("add", "plain.csv", "--site", blog, "--lang", "en").status == 0
    commit_all(blog)
    assert "posts/plain/plain.csv" not in commit_all(write_files(blog, {"posts/plain/plain.csv": WITH_ADDRESSES}))


@pytest.mark.parametrize("gains_addresses", [False, True])
def test_a_committed_table_is_named_once_it_holds_withheld_values(blog, kaiki_command, git_user, gains_addresses):
    commit_all(blog, "--force")
    write_files(blog, {"posts/walk/walk.csv": WITH_ADDRESSES} if gains_addresses else {})
    assert ("git rm --cached posts/walk/walk.csv" in kaiki_command("build", blog).err) == gains_addresses
    assert "posts/walk/june.csv" not in commit_all(write_files(blog, {"posts/walk/june.csv": WITH_ADDRESSES}))
