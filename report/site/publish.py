"""`kaiki publish`: the built site as a new commit on the gh-pages branch of origin."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..core.errors import InputError
from ..core.terminal import TerminalMessages
from ..posts.loading import load_blog_settings
from .blog import build_site
from .git import Git
from .new_columns import name_new_columns
from .output import ForeignFilesError, write_output
from .review import accept

message = TerminalMessages(__file__)

BRANCH = "gh-pages"
TRACKING = f"refs/remotes/origin/{BRANCH}"
POST_PAGE = re.compile(r"(?:ja|en)/[^/]+/index\.html")
GITHUB = re.compile(r"(?:^|[@/])github\.com[:/](?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(?:\.git)?/?$")
ADD_ORIGIN = "git remote add origin https://github.com/YOUR-NAME/YOUR-REPOSITORY.git"
# The user's settings must not change a file's bytes or its name on the way to the branch.
AS_THEY_ARE = ("-c", "core.autocrlf=false", "-c", "core.attributesFile=", "-c", "core.ignoreCase=false")


def publish(folder: Path) -> str:
    """Returns the closing message. In the blog's folder, only the posts' records change."""
    base_url = load_blog_settings(folder).base_url
    git = _repository(folder)
    files, posts = build_site(folder)
    last = _fetch(git)
    # Once there is a site, an empty one is how its last post is taken down.
    if not last and not any(map(POST_PAGE.fullmatch, files)):
        raise InputError(message("nothing_to_publish"))
    tree = _store_site(git, files, last)
    if last and tree == git.run("rev-parse", f"{last}^{{tree}}"):
        news = message("up_to_date", branch=BRANCH)
    else:
        # The commit is pushed by its hash, so there is no local branch for a killed run to leave behind.
        commit = git.run("commit-tree", tree, "-m", "Publish the site", *(["-p", last] if last else []))
        git.run("push", "--no-follow-tags", "origin", f"{commit}:refs/heads/{BRANCH}", failure="cannot_push")
        news = message("pushed", branch=BRANCH)
    recorded = [message("recorded", paths=paths)] if (paths := accept(folder, posts)) else []
    return "\n".join([news, *recorded, *_next_steps(git, base_url, is_first=not last)])


def _repository(folder: Path) -> Git:
    if shutil.which("git") is None:
        raise InputError(message("no_git"))
    git = Git(folder)
    top = git.ask("rev-parse", "--show-toplevel")
    if not top:
        raise InputError(message("no_repository", add_origin=ADD_ORIGIN))
    # A blog that merely lies inside some other checkout must not be pushed to that project.
    if not folder.samefile(top) and not git.ask("ls-files", "kaiki.toml"):
        raise InputError(message("inside_other_repository", top=top, add_origin=ADD_ORIGIN))
    if not git.ask("remote", "get-url", "origin"):
        raise InputError(message("no_origin", add_origin=ADD_ORIGIN))
    identity = re.match(r"(.+) <(.+)>", git.ask("-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"))
    if identity is None:
        raise InputError(message("no_identity"))
    return Git(Path(top), {"GIT_AUTHOR_NAME": identity[1], "GIT_AUTHOR_EMAIL": identity[2]})


def _fetch(git: Git) -> str:
    """The commit that is published now, or "" if there is none."""
    if not git.run("ls-remote", "origin", f"refs/heads/{BRANCH}", failure="cannot_fetch"):
        return ""
    git.run("fetch", "--no-tags", "origin", f"+refs/heads/{BRANCH}:{TRACKING}", failure="cannot_fetch")
    return git.run("rev-parse", TRACKING)


def _store_site(git: Git, files: Mapping[str, bytes], last: str) -> str:
    """Lay the files over the published ones, which keeps a CNAME, and return the hash of the resulting tree."""
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        site.mkdir()
        places = {
            "GIT_DIR": git.run("rev-parse", "--absolute-git-dir"),
            "GIT_WORK_TREE": str(site),
            "GIT_INDEX_FILE": str(Path(scratch, "index")),
        }
        apart = Git(site, places)
        if last:
            _check_plain_files(git, last)
            apart.run(*AS_THEY_ARE, "read-tree", "--no-sparse-checkout", "-mu", last)
        name_new_columns(files, site)
        _lay_over(files, site)
        apart.run(*AS_THEY_ARE, "-c", "core.sparseCheckout=false", "add", "--all", "--force")
        return apart.run("write-tree")


def _check_plain_files(git: Git, commit: str) -> None:
    for entry in git.run("ls-tree", "-r", "-z", commit).split("\0"):
        if entry and not entry.startswith("100"):
            raise InputError(message("link_on_branch", name=entry.partition("\t")[2], branch=BRANCH))


def _lay_over(files: Mapping[str, bytes], site: Path) -> None:
    try:
        write_output(files, site)
    except ForeignFilesError:
        raise InputError(message("foreign_site", branch=BRANCH)) from None
    except InputError as error:
        raise InputError(str(error).replace(str(site), f"origin/{BRANCH}")) from None


def _next_steps(git: Git, base_url: str, *, is_first: bool) -> list[str]:
    steps = []
    address = base_url
    if github := GITHUB.search(git.ask("config", "remote.origin.url")):
        host = f"{github['owner'].lower()}.github.io"
        usual = f"https://{host}/" + ("" if github["name"].lower() == host else f"{github['name']}/")
        domain = git.ask("cat-file", "blob", f"{TRACKING}:CNAME").split()
        address = base_url or (f"https://{domain[0]}/" if domain else usual)
        if is_first:
            settings = f"https://github.com/{github['owner']}/{github['name']}/settings/pages"
            steps.append(message("turn_pages_on", branch=BRANCH, settings=settings))
    if address:
        steps.append(message("address", address=address))
    if address and not base_url:
        steps.append(message("set_base_url", address=address))
    return steps
