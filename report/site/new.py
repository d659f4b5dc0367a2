"""`kaiki new`: the folder of a new blog."""

import os
from pathlib import Path

from kaiki import templates

from ..core.errors import InputError
from ..core.staging import replace_files
from ..core.terminal import TerminalMessages
from ..posts.fingerprints import files_in
from .git_rules import table_rules

message = TerminalMessages(__file__)

TEMPLATES = Path(templates.__file__).parent
# Packaging tools leave out hidden files, so these have plain names in the package.
SCAFFOLD = {"kaiki.toml": "kaiki.toml", ".gitignore": "gitignore", ".github/workflows/pages.yml": "pages.yml"}


def new_blog(folder: Path, *, empty: bool) -> None:
    sources = {name: TEMPLATES / "scaffold" / source for name, source in SCAFFOLD.items()}
    if not empty:
        sources |= {name.as_posix(): TEMPLATES / "starter" / name for name in _starter_files()}
    targets = [folder / name for name in sources]
    for target in targets:
        if os.path.lexists(target):
            raise InputError(message("new_exists", path=target))
    for place in [folder / "posts", *(parent for target in targets for parent in target.parents)]:
        if os.path.lexists(place) and not place.is_dir():
            raise InputError(message("new_not_a_folder", path=place))
    files = {name: source.read_bytes() for name, source in sources.items()}
    # The starter's tables are public, and the workflow needs them.
    public = "".join(f"!/{name}\n" for name in sources if name.endswith(".csv"))
    files[".gitignore"] = table_rules() + public.encode() + b"\n" + files[".gitignore"]
    # GitHub Desktop starts every repository with this file, so it is added to.
    attributes = folder / ".gitattributes"
    earlier = attributes.read_bytes() + b"\n" if attributes.is_file() else b""
    files[attributes.name] = earlier + (TEMPLATES / "scaffold/gitattributes").read_bytes()
    replace_files(folder, files.items())
    (folder / "posts").mkdir(exist_ok=True)


def _starter_files() -> list[Path]:
    starter = TEMPLATES / "starter"
    return [Path("kaiki.toml"), *(path.relative_to(starter) for path in files_in(starter / "posts"))]
