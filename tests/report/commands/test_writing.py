"""Every command checks where it will write before it works, and then writes everything or nothing."""

import errno
from pathlib import Path

import pytest
from samples import read_files

TABLE = "blog/posts/walk/walk.csv"
COMMANDS = {
    "report": ["report", TABLE, "--lang", "en"],
    "single file": ["report", TABLE, "--lang", "en", "--single-file"],
    "predict": ["predict", TABLE, TABLE, "-y", "rent", "--out", "scores.csv"],
    "new": ["new", "other/blog"],
    "add": ["add", TABLE, "--site", "blog", "--slug", "two", "--lang", "en"],
    "build": ["build", "blog"],
}


@pytest.fixture
def fill_disk(monkeypatch):
    def write_half(path, content):
        with path.open("wb") as file:
            file.write(content[: len(content) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    return lambda: monkeypatch.setattr(Path, "write_bytes", write_half)


@pytest.fixture
def no_reading(monkeypatch):
    monkeypatch.setattr("kaiki.tables.read_table", lambda *_: pytest.fail("The work began."))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_leaves_nothing_behind(blog, kaiki_command, fill_disk, tmp_path, command):
    before = read_files(tmp_path), set(tmp_path.rglob("*"))
    fill_disk()
    done = kaiki_command(*COMMANDS[command])
    assert done.status == 2 and "No space" in done.err
    assert (read_files(tmp_path), set(tmp_path.rglob("*"))) == before


def test_a_full_disk_leaves_the_last_single_file(blog, kaiki_command, fill_disk, tmp_path):
    assert kaiki_command(*COMMANDS["single file"]).status == 0
    before = read_files(tmp_path)
    fill_disk()
    assert kaiki_command(*COMMANDS["single file"]).status == 2 and read_files(tmp_path) == before


@pytest.mark.parametrize("command", COMMANDS)
def test_a_read_only_folder_is_refused_before_the_work(blog, kaiki_command, no_reading, monkeypatch, command):
    def refuse(*_, **__):
        raise PermissionError(errno.EACCES, "Permission denied")

    # Permission bits would not stop a test that runs as root.
    monkeypatch.setattr(Path, "mkdir", refuse)
    done = kaiki_command(*COMMANDS[command])
    assert done.status == 2 and "Cannot write to" in done.err and "Errno" not in done.err


def test_a_missing_folder_for_predictions_is_refused_before_the_work(blog, kaiki_command, no_reading):
    done = kaiki_command(*COMMANDS["predict"][:-1], "missing/scores.csv")
    assert done.status == 2 and 'no folder "missing"' in done.err
