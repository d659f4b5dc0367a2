"""The built wheel, run away from the checkout."""

import os
import shutil
import sys
import sysconfig
import zipfile

import pytest
from samples import ROOT, SMALL_BLOG, find_program, run, write_files

FOLDERS = {"report": "kaiki", "analyses": "kaiki/analyses", "templates": "kaiki/templates"}
LEFTOVERS = shutil.ignore_patterns("__pycache__", ".*")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, copy / name, ignore=LEFTOVERS)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run(find_program("uv"), "build", "--wheel", "--out-dir", source / "dist", source)
    with zipfile.ZipFile(next((source / "dist").glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


def test_the_wheel_holds_every_file_under_one_name(source, installed):
    for name, target in FOLDERS.items():
        for path in (source / name).rglob("*"):
            assert (installed / target / path.relative_to(source / name)).exists()
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["kaiki"]


def test_it_reports_in_a_folder_that_has_its_own_report_and_analyses(installed, tmp_path):
    mine = dict.fromkeys(["report.py", "analyses/__init__.py", "templates/__init__.py"], "raise SystemExit('mine')")
    write_files(tmp_path, mine | {"walk.csv": SMALL_BLOG["posts/walk/walk.csv"]})
    # With -S the checkout's editable install is out of reach, and the libraries come from PYTHONPATH.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(installed), sysconfig.get_path("purelib")])}
    run(sys.executable, "-S", "-m", "kaiki", "report", "walk.csv", "-y", "rent", cwd=tmp_path, env=environment)
    assert "<svg" in (tmp_path / "walk-report/ja/index.html").read_text(encoding="utf-8")
