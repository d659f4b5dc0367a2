import os
from pathlib import Path
from typing import NamedTuple

import pytest
from samples import SMALL_BLOG, STARTER, copy_starter, find_program, rent_table, write_files

import kaiki
from kaiki.commands.cli import main
from kaiki.site.blog import build_blog
from kaiki.site.output import write_output

# Set here, not in a fixture, so that session fixtures and child processes have it too.
os.environ["KAIKI_LANG"] = "en"


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(scope="session")
def starter_site(tmp_path_factory) -> Path:
    blog = copy_starter(tmp_path_factory.mktemp("starter") / STARTER.name)
    write_output(build_blog(blog), blog / "site")
    return blog / "site"


@pytest.fixture(scope="session")
def sample_report(tmp_path_factory) -> Path:
    folder = tmp_path_factory.mktemp("sample")
    rent_table().to_csv(folder / "rent.csv", index=False)
    return kaiki.report(folder / "rent.csv", "家賃（万円）", folder / "report").index.parent


@pytest.fixture
def kaiki_command(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def blog(tmp_path) -> Path:
    """One post that builds quickly, since it draws nothing."""
    return write_files(tmp_path / "blog", SMALL_BLOG)


@pytest.fixture
def git_user(monkeypatch, tmp_path):
    find_program("git")
    write_files(tmp_path, {"gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
