"""A cached build gives the same bytes as a cold one, whatever changed."""

import os
import shutil
from contextlib import contextmanager

import pytest
from samples import append, replace_in, write_files

from kaiki.core.progress import Progress
from kaiki.posts import context
from kaiki.posts.cache import BUILDS_KEPT, CACHE_FOLDER
from kaiki.site import workers
from kaiki.site.blog import build_blog

OWN_ANALYSIS = """
from ._helper import FACTOR
def compute(data, options):
    return {"total": float(data.frame["rent"].sum()) * FACTOR + 1}
def present(result, t):
    return t("said", total=result["total"])
"""
PREPARE = """
from pathlib import Path
def prepare(frame):
    frame["rent"] *= float(Path(__file__).with_name("scale.txt").read_text())
    return frame.iloc[1:]
"""
CHANGES = {
    "data": ("posts/walk/walk.csv", "9.1", "9.9"),
    "options": ("posts/walk/post.toml", "seed = 0", "seed = 0\nintercept = false"),
    "reading": ("posts/walk/post.toml", "[data]", "[data]\nlast_row = 8"),
    "label": ("posts/walk/post.toml", "Walk", "Trek"),
    "prose": ("posts/walk/en.md", "slope", "slant"),
    "prepare": ("posts/walk/prepare.py", "frame.iloc[1:]", "frame.iloc[2:]"),
    "prepare's input": ("posts/walk/scale.txt", "1", "2"),
    "analysis": ("analyses/total.py", "+ 1", "+ 2"),
    "its helper": ("analyses/_helper.py", "1", "3"),
    "its sentences": ("analyses/total.toml", "Total", "Tally"),
    "template": ("templates/blocks.html", "<p>", "<P>"),
    "image": ("posts/walk/map.svg", "red", "tan"),
    "blog": ("kaiki.toml", "Notes", "Jottings"),
}


@pytest.fixture
def blog(blog):
    append(blog / "posts/walk/post.toml", 'seed = 0\n[analyses.total]\n[columns.minutes]\nlabel = "Walk"\n')
    append(blog / "posts/walk/en.md", "\n{{ total }}\n\n{{ ols.cautions }}\n\n![A map](map.svg)\n")
    replace_in(blog / "posts/walk/walk.csv", "1,9.1", "0,9.5\n1,9.1")
    files = {
        "posts/walk/prepare.py": PREPARE,
        "posts/walk/scale.txt": "1",
        "posts/walk/map.svg": '<svg xmlns="http://www.w3.org/2000/svg" fill="red"/>',
        "analyses/total.py": OWN_ANALYSIS,
        "analyses/_helper.py": "FACTOR = 1",
        "analyses/total.toml": 'said.ja = "合計 {total}"\nsaid.en = "Total {total}"',
        "templates/blocks.html": "{% macro text(block, t) %}<p>{{ block.text }}</p>{% endmacro %}",
    }
    return write_files(blog, files)


def entries(blog):
    return sorted(path for path in (blog / CACHE_FOLDER).glob("*/*"))


def cold_build(blog):
    shutil.rmtree(blog / CACHE_FOLDER)
    return build_blog(blog)


@pytest.fixture
def steps(monkeypatch):
    """The steps that builds in this process have worked through."""
    named = []
    monkeypatch.setattr(Progress, "working", lambda self, step: named.append(step))
    return named


def test_an_unchanged_blog_computes_nothing(blog, steps):
    first = build_blog(blog)
    assert "Computing ols" in steps
    steps.clear()
    assert build_blog(blog) == first
    assert steps == ["Assembling the site"]


@pytest.mark.parametrize("change", CHANGES)
def test_nothing_goes_stale(blog, change):
    name, old, new = CHANGES[change]
    before, times = build_blog(blog), (blog / name).stat()
    replace_in(blog / name, old, new)
    os.utime(blog / name, ns=(times.st_atime_ns, times.st_mtime_ns))
    after = build_blog(blog)
    assert after != before
    assert after == cold_build(blog)


@pytest.mark.parametrize("source", ["installed_libraries", "digest_kaiki"])
def test_new_code_or_libraries_compute_everything_again(blog, source, monkeypatch, steps):
    build_blog(blog)
    steps.clear()
    monkeypatch.setattr(context, source, lambda: "upgraded")
    build_blog(blog)
    assert "Computing ols" in steps


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-3], lambda data: data[:-1] + b"\xc1"])
def test_a_damaged_entry_is_made_again(blog, damage):
    first = build_blog(blog)
    for path in entries(blog):
        path.write_bytes(damage(path.read_bytes()))
    assert build_blog(blog) == first


def test_old_entries_are_pruned(blog):
    sizes = []
    for _ in range(BUILDS_KEPT + 3):
        append(blog / "posts/walk/en.md", "More.\n")
        build_blog(blog)
        sizes.append(len(entries(blog)))
    assert sizes[0] < sizes[-1] == sizes[-3]


def test_a_moved_blog_keeps_its_cache_and_its_bytes(blog, steps):
    first = build_blog(blog)
    steps.clear()
    moved = blog.rename(blog.with_name("別の場所"))
    assert build_blog(moved) == first and steps == ["Assembling the site"]
    assert cold_build(moved) == first


def test_a_worker_spares_the_build_its_work_and_changes_no_byte(blog, monkeypatch, steps):
    for number in range(workers.POSTS_PER_WORKER):
        copy = shutil.copytree(blog / "posts/walk", blog / f"posts/walk-{number}")
        append(copy / "walk.csv", f"{20 + number},4\n")
    start_worker = workers.worker_process

    @contextmanager
    def recording(*arguments):
        with start_worker(*arguments) as worker:
            started.append(worker)
            yield worker

    def check_after_worker(post, table):
        started[0].wait()
        return workers.is_private(post, table)

    started = []
    with monkeypatch.context() as patch:
        patch.setattr(workers, "spare_cores", lambda: 1)
        patch.setattr(workers, "worker_process", recording)
        patch.setattr("kaiki.site.git_rules.is_private", check_after_worker)
        shared = build_blog(blog)
    assert steps == ["Assembling the site"]
    monkeypatch.setattr(workers, "spare_cores", lambda: 0)
    assert cold_build(blog) == shared
