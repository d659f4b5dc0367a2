"""`kaiki new`: the folder of a new blog."""

import os
from pathlib import Path

from kaiki import templates

from ..core.errors import InputError
from ..posts.fingerprints import files_in

TEMPLATES = Path(templates.__file__).parent
# Packaging tools leave out hidden files, so these have plain names in the package.
SCAFFOLD = {"kaiki.toml": "kaiki.toml", ".gitignore": "gitignore", ".github/workflows/pages.yml": "pages.yml"}


def new_blog(folder: Path, *, empty: bool) -> None:
    sources = {folder / name: TEMPLATES / "scaffold" / source for name, source in SCAFFOLD.items()}
    if not empty:
        sources |= {folder / name: TEMPLATES / "starter" / name for name in _starter_files()}
    for target in sources:
        if os.path.lexists(target):
            raise InputError(f'"{target}" already exists, and kaiki new never overwrites. Choose another folder.')
    for place in [folder / "posts", *(parent for target in sources for parent in target.parents)]:
        if os.path.lexists(place) and not place.is_dir():
            raise InputError(f'"{place}" is not a folder. Choose another place for the blog.')
    (folder / "posts").mkdir(parents=True, exist_ok=True)
    for target, source in sources.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())


def _starter_files() -> list[Path]:
    starter = TEMPLATES / "starter"
    return [Path("kaiki.toml"), *(path.relative_to(starter) for path in files_in(starter / "posts"))]
