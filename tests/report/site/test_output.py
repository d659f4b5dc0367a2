"""Kaiki replaces and removes only files that it wrote, and a failure leaves a whole site."""

import errno
import itertools
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from samples import read_files, write_files

from kaiki import InputError
from kaiki.site.output import MANIFEST, write_output

OLD = {"index.html": b"old", "ja/gone/index.html": b"gone", "same.css": b"same"}
NEW = {"index.html": b"new", "ja/added/index.html": b"added", "same.css": b"same"}


def site(out):
    return {name: content for name, content in read_files(out).items() if name != MANIFEST}


def failing_on_call(number, method, error):
    calls = itertools.count()

    def patched(*arguments):
        if next(calls) == number:
            raise error
        return method(*arguments)

    return patched


def test_other_files_survive_and_stale_ones_go(tmp_path):
    mine = {"CNAME": b"example.com", ".git/HEAD": b"ref"}
    write_output(OLD, write_files(tmp_path, mine))
    write_files(tmp_path, {"robots.txt": b"mine"})
    write_output(NEW, tmp_path)
    assert site(tmp_path) == NEW | mine | {"robots.txt": b"mine"}
    assert not (tmp_path / "ja/gone").exists()


def test_a_folder_that_kaiki_did_not_make_is_refused(tmp_path):
    with pytest.raises(InputError, match="did not write"):
        write_output(NEW, write_files(tmp_path, {"index.html": b"mine"}))
    assert read_files(tmp_path) == {"index.html": b"mine"}


def test_a_file_in_the_way_is_not_overwritten(tmp_path):
    write_output(OLD, tmp_path)
    with pytest.raises(InputError, match="in the way"):
        write_output(NEW, write_files(tmp_path, {"ja/added/index.html": b"mine"}))
    assert site(tmp_path) == OLD | {"ja/added/index.html": b"mine"}


def test_neither_a_link_nor_an_edited_manifest_leads_out_of_the_folder(tmp_path, link_folder):
    out, outside = tmp_path / "site", write_files(tmp_path / "outside", {"index.html": b"mine"})
    write_output(OLD, out)
    link_folder(out / "ja/added", outside)
    with pytest.raises(InputError, match="in the way"):
        write_output(NEW, out)
    (out / MANIFEST).write_text('{"files": ["../outside/index.html"]}')
    with pytest.raises(InputError, match="damaged"):
        write_output(OLD, out)
    assert read_files(outside) == {"index.html": b"mine"}


@pytest.mark.parametrize("call", range(4))
def test_a_full_disk_leaves_the_last_site(tmp_path, monkeypatch, call):
    write_output(OLD, tmp_path)
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(Path, "write_bytes", failing_on_call(call, Path.write_bytes, full))
    with pytest.raises(InputError, match="No space"):
        write_output(NEW, tmp_path)
    assert site(tmp_path) == OLD


@pytest.mark.parametrize(("method", "call"), [*itertools.product(["write_bytes", "replace"], range(4)), ("replace", 4)])
def test_ctrl_c_leaves_the_last_site(tmp_path, monkeypatch, method, call):
    write_output(OLD, tmp_path)
    before = read_files(tmp_path)
    monkeypatch.setattr(Path, method, failing_on_call(call, getattr(Path, method), KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        write_output(NEW, tmp_path)
    assert read_files(tmp_path) == before and not (tmp_path / "ja/added").exists()


@pytest.mark.parametrize("name", ["index.html", "ja/gone/index.html"])
def test_a_file_that_is_held_open_is_named_and_the_last_site_stays_whole(tmp_path, monkeypatch, name):
    write_output(OLD, tmp_path)
    before, replace = read_files(tmp_path), Path.replace

    def as_on_windows(source, target):
        if tmp_path / name in (source, target):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    with (tmp_path / name).open("rb"), pytest.raises(InputError, match="Close it") as refusal:
        if sys.platform != "win32":
            monkeypatch.setattr(Path, "replace", as_on_windows)
        write_output({"first.css": b"first", "same.css": b"changed", "index.html": b"new"}, tmp_path)
    assert str(tmp_path / name) in str(refusal.value) and read_files(tmp_path) == before


def test_a_file_and_a_folder_can_take_each_others_place(tmp_path):
    for files in ({"a": b"file"}, {"a/b": b"inside"}, {"a": b"again"}):
        write_output(files, tmp_path)
        assert site(tmp_path) == files


def test_what_a_killed_build_staged_is_cleared(tmp_path):
    write_output(NEW, write_files(tmp_path, {".kaiki-staging-0/new-0": b"half"}))
    assert site(tmp_path) == NEW


def test_builds_at_once_leave_one_whole_site(tmp_path):
    sites = [
        {f"{number}/{page}.html": b"x" for page in range(30)} | {"index.html": b"%d" % number} for number in range(6)
    ]
    with ThreadPoolExecutor(len(sites)) as pool:
        list(pool.map(lambda files: write_output(files, tmp_path), sites))
    assert site(tmp_path) in sites


def test_locks_do_not_pile_up(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    for number in range(40):
        write_output(NEW, tmp_path / f"site{number}")
    assert len(list(tmp_path.glob("*.lock"))) <= 16
