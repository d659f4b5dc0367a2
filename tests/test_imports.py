"""Heavy libraries load only when they are needed. pyproject.toml has the rules on which folder may import which."""

import sys

from samples import run

NUMERIC = {"numpy", "pandas", "scipy", "sklearn", "matplotlib", "pyarrow"}
LIST_MODULES = """
import contextlib, sys
from kaiki.commands.cli import main
with contextlib.suppress(SystemExit):
    main(sys.argv[1:])
print(*sys.modules)
"""


def test_help_imports_no_numeric_library():
    loaded = run(sys.executable, "-c", LIST_MODULES, "--help").split()
    assert "click" in loaded
    assert not NUMERIC & set(loaded)


def test_a_build_after_a_prose_edit_imports_no_numeric_library(blog):
    assert "pandas" in run(sys.executable, "-c", LIST_MODULES, "build", blog).split()
    page = blog / "posts/walk/en.md"
    page.write_text(page.read_text().replace("The slope", "The gradient"))
    assert not NUMERIC & set(run(sys.executable, "-c", LIST_MODULES, "build", blog).split())
    assert "The gradient" in (blog / "site/en/walk/index.html").read_text(encoding="utf-8")
