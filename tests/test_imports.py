"""Imports point one way, and heavy libraries load only when they are needed."""

import ast
import sys

import pytest
from samples import ROOT, run

PUBLIC = {"kaiki", "kaiki.figures"}
NUMERIC = {"numpy", "pandas", "scipy", "sklearn", "matplotlib", "pyarrow"}
LIST_MODULES = """
import contextlib, sys
from kaiki.commands.cli import main
with contextlib.suppress(SystemExit):
    main(sys.argv[1:])
print(*sys.modules)
"""


def imports_under(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path.name, "." * node.level + (node.module or "")


@pytest.mark.parametrize(
    ("folder", "banned"),
    [
        ("report", ("report", "analyses", "kaiki.analyses", ".analyses", "..analyses")),
        ("analyses", ("report", "analyses", "kaiki.")),
        ("analyses/models", ("matplotlib",)),
        ("report/tables", ("..render", "..site", "..figures", "..posts")),
    ],
)
def test_a_layer_does_not_import_those_above_it(folder, banned):
    assert [pair for pair in imports_under(folder) if pair[1].startswith(banned) and pair[1] not in PUBLIC] == []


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
