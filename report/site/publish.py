"""`kaiki publish`: the built site as a new commit on the gh-pages branch of origin."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..core.errors import InputError
from .blog import build_blog, load_blog_settings
from .output import ForeignFilesError, write_output

BRANCH = "gh-pages"
TRACKING = f"refs/remotes/origin/{BRANCH}"
POST_PAGE = re.compile(r"(?:ja|en)/[^/]+/index\.html")
GITHUB = re.compile(r"(?:^|[@/])github\.com[:/](?P<owner>[\w-]+)/(?P<name>[\w.-]+?)(?:\.git)?/?$")
ADD_ORIGIN = "git remote add origin https://github.com/YOUR-NAME/YOUR-REPOSITORY.git"


@dataclass(frozen=True)
class Git:
    folder: Path
    environment: Mapping[str, str] = field(default_factory=dict)

    def ask(self, *arguments: str) -> str:
        """The answer, or "" if git has none."""
        done = self._start(["git", *arguments])
        return done.stdout.strip() if done.returncode == 0 else ""

    def run(self, *arguments: str, failure: str = "git failed.", program: str = "git") -> str:
        done = self._start([program, *arguments])
        if done.returncode:
            raise InputError(f"{failure}\n{done.stderr.strip()}")
        return done.stdout.strip()

    def _start(self, command: list[str]) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, **self.environment}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, encoding="utf-8", errors="replace"
        )


def publish(folder: Path) -> str:
    """Returns the closing message. The working tree, the index and the local branches stay as they are."""
    base_url = load_blog_settings(folder).base_url
    git = _repository(folder)
    files = build_blog(folder)
    last = _fetch(git)
    # Once there is a site, an empty one is how its last post is taken down.
    if not last and not any(map(POST_PAGE.fullmatch, files)):
        raise InputError(
            "There is no post to publish. Remove draft = true from a post.toml, or add a post:\n"
            "  kaiki add FILE -y COLUMN"
        )
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        if last:
            _check_out(git, last, site)
        _lay_over(files, site)
        changed = _commit_and_push(git, site, last)
    news = f"Pushed the site to {BRANCH} on origin." if changed else f"{BRANCH} on origin is already up to date."
    return "\n".join([news, *_next_steps(git, base_url, is_first=not last)])


def _repository(folder: Path) -> Git:
    if shutil.which("git") is None:
        raise InputError("Publishing needs git. Install it from https://git-scm.com/.")
    git = Git(folder)
    top = git.ask("rev-parse", "--show-toplevel")
    if not top:
        raise InputError(
            "The blog is not in a git repository. Make an empty repository on GitHub, then run in the blog's folder:\n"
            f"  git init\n  {ADD_ORIGIN}"
        )
    if not folder.samefile(top) and not git.ask("ls-files", "kaiki.toml"):
        # A blog that merely lies inside some other checkout must not be pushed to that project.
        raise InputError(
            f'The blog lies inside the git repository "{top}" but is not part of it. To publish it there, run in the '
            f"blog's folder:\n  git add kaiki.toml\nTo give it a repository of its own:\n  git init\n  {ADD_ORIGIN}"
        )
    if not git.ask("remote", "get-url", "origin"):
        raise InputError(f"The repository has no origin. Make an empty repository on GitHub, then run:\n  {ADD_ORIGIN}")
    identity = re.match(r"(.+) <(.+)>", git.ask("-c", "user.useConfigOnly=true", "var", "GIT_COMMITTER_IDENT"))
    if identity is None:
        raise InputError(
            "git does not know who you are. Set the name and address that the commit will show:\n"
            '  git config user.name "Your Name"\n  git config user.email you@example.com'
        )
    return Git(Path(top), {"GIT_COMMITTER_NAME": identity[1], "GIT_COMMITTER_EMAIL": identity[2]})


def _fetch(git: Git) -> str:
    """The commit that is published now, or "" if there is none."""
    failure = "Cannot read from origin. Check its address (git remote -v) and your access to it."
    if not git.run("ls-remote", "origin", f"refs/heads/{BRANCH}", failure=failure):
        return ""
    git.run("fetch", "--no-tags", "origin", f"+refs/heads/{BRANCH}:{TRACKING}", failure=failure)
    return git.run("rev-parse", TRACKING)


def _check_out(git: Git, commit: str, site: Path) -> None:
    """ghp-import empties the branch, so what is not Kaiki's, such as CNAME, has to be in the folder that it gets."""
    for entry in git.run("ls-tree", "-r", "-z", commit).split("\0"):
        if entry and not entry.startswith("100"):
            name = entry.partition("\t")[2]
            raise InputError(f'"{name}" on {BRANCH} is a symbolic link or a submodule, which publishing would lose.')
    apart = Git(git.folder, {"GIT_INDEX_FILE": str(site.with_name("index"))})
    site.mkdir()
    apart.run("-c", "core.autocrlf=false", f"--work-tree={site}", "read-tree", "--no-sparse-checkout", "-mu", commit)


def _lay_over(files: Mapping[str, bytes], site: Path) -> None:
    try:
        write_output(files, site)
    except ForeignFilesError:
        raise InputError(
            f"The {BRANCH} branch of origin holds a site that Kaiki did not make. To keep it under another name and "
            f"make room, run:\n  git push origin origin/{BRANCH}:refs/heads/old-{BRANCH}\n"
            f"  git push origin --delete {BRANCH}"
        ) from None
    except InputError as error:
        raise InputError(str(error).replace(str(site), f"origin/{BRANCH}")) from None


def _commit_and_push(git: Git, site: Path, last: str) -> bool:
    # ghp-import would reset a local gh-pages, and a commit that failed to go out must not ride along with the next.
    branch = f"kaiki-publish-{secrets.token_hex(4)}"
    reference = f"refs/heads/{branch}"
    try:
        if last:
            git.run("update-ref", reference, last)
        # -P keeps the blog's own Python files off the import path.
        command = ["-P", "-m", "ghp_import", "--branch", branch, "--message", "Publish the site", str(site)]
        git.run(*command, program=sys.executable, failure="ghp-import could not commit the site.")
        if last and git.run("rev-parse", f"{reference}^{{tree}}") == git.run("rev-parse", f"{last}^{{tree}}"):
            return False
        failure = "Cannot push to origin, so nothing was published. If someone else has just published, run it again."
        git.run("push", "--no-follow-tags", "origin", f"{reference}:refs/heads/{BRANCH}", failure=failure)
        return True
    finally:
        git.ask("update-ref", "-d", reference)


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
            steps.append(f'If Pages is not on yet, choose "Deploy from a branch" and {BRANCH} at {settings}')
    if address:
        steps.append(f"The site's address is {address}")
    if address and not base_url:
        steps.append(f'For feeds, a sitemap and link previews, put base_url = "{address}" in kaiki.toml.')
    return steps
