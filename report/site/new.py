"""`kaiki new`: the folder of a new blog."""

import os
from pathlib import Path

from kaiki import templates

from ..core.errors import InputError
from ..core.terminal import TerminalMessages
from ..posts.fingerprints import files_in

message = TerminalMessages(__file__)

TEMPLATES = Path(templates.__file__).parent
# Packaging tools leave out hidden files, so these have plain names in the package.
SCAFFOLD = {"kaiki.toml": "kaiki.toml", ".gitignore": "gitignore", ".github/workflows/pages.yml": "pages.yml"}


def new_blog(folder: Path, *, empty: bool) -> None:
    sources = {folder / name: TEMPLATES / "scaffold" / source for name, source in SCAFFOLD.items()}
    if not empty:
        sources |= {folder / name: TEMPLATES / "starter" / name for name in _starter_files()}
    for target in sources:
        if os.path.lexists(target):
            raise InputError(message("new_exists", path=target))
    for place in [folder / "posts", *(parent for target in sources for parent in target.parents)]:
        if os.path.lexists(place) and not place.is_dir():
            raise InputError(message("new_not_a_folder", path=place))
    (folder / "posts").mkdir(parents=True, exist_ok=True)
    for target, source in sources.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
    # GitHub Desktop starts every repository with this file, so it is added to.
    with (folder / ".gitattributes").open("ab") as attributes:
        attributes.write((b"\n" if attributes.tell() else b"") + (TEMPLATES / "scaffold/gitattributes").read_bytes())


def _starter_files() -> list[Path]:
    starter = TEMPLATES / "starter"
    return [Path("kaiki.toml"), *(path.relative_to(starter) for path in files_in(starter / "posts"))]
