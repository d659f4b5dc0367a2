"""Figures, formulas and an explainer in Firefox and WebKit. A script in the page reports back to the test."""

import contextlib
import json
import os
import queue
import re
import shutil
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hosting import QuietFiles, hosting
from samples import find_program
from scipy.special import expit

from kaiki.render.environment import THEME

PATIENCE = 120
TURN_BACK = "<script>addEventListener('load', () => setTimeout(() => history.back(), 100))</script>"
# What Safari 15.4, Firefox 100 or Chrome 100 lacks, and a page would be broken without.
TOO_NEW = re.compile(
    r"light-dark\(|color-mix\(|oklch\(|:has\(|@container|\d(?:lh|[dsl]v[hw])\b|@media[^{]*[<>]"
    r"|\.(?:findLast|findLastIndex|toSorted|toReversed|toSpliced|with|groupBy|checkVisibility)\("
    r"|\.aria[A-Z]|\(\?<[=!]|signDisplay|\"min2\""
)


def firefox(address, profile):
    # The test's server is its proxy too, so that what Firefox asks of its maker goes no further.
    preferences = {"type": 1, "failover_direct": False, "allow_bypass": False}
    for scheme in ("http", "ssl"):
        preferences |= {scheme: "127.0.0.1", f"{scheme}_port": urlsplit(address).port}
    lines = [f'user_pref("network.proxy.{name}", {json.dumps(value)});' for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join([*lines, 'user_pref("network.dns.disabled", true);']))
    return [find_program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", profile, address]


def webkit(address, _):
    program = find_program(*map(str, Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")), "MiniBrowser")
    return [find_program("xvfb-run"), "--auto-servernum", program, "--enable-page-cache=false", address]


@contextlib.contextmanager
def running(command, home):
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), "LANG": "C.UTF-8"}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@pytest.mark.skipif(os.name != "posix", reason="It ends the browser by its process group.")
@pytest.mark.parametrize("command", [firefox, webkit])
def test_figures_formulas_and_an_explainer_work(command, starter_site, tmp_path):
    site = shutil.copytree(starter_site, tmp_path / "site")
    page, probe = site / "en/iris/index.html", Path(__file__).with_name("other_browser_probe.js")
    page.write_bytes(page.read_bytes().replace(b"<title>", b"<script>" + probe.read_bytes() + b"</script><title>", 1))
    page.with_name("turn-back.html").write_text(TURN_BACK)
    posted = queue.Queue()

    class Handler(QuietFiles):
        def do_POST(self):
            if self.path == "/findings":
                posted.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with hosting(site, Handler) as address, running(command(f"{address}en/iris/index.html", tmp_path), tmp_path):
        found = posted.get(timeout=PATIENCE)
    assert found["problems"] == [] and found["explainers"] == 5
    assert "rgb(0, 114, 178)" in found["light"] and "rgb(86, 180, 233)" in found["dark"]
    assert "none" not in found["light"] + found["dark"]
    assert found["isFractionStacked"]
    assert f"{expit(2):.4f}" in found["moved"]
    # A browser may restore the field or reset it. Either way the sentence must go with it.
    assert f"{expit(found['weightAfterBack']):.4f}" in found["afterBack"]


def test_the_theme_uses_nothing_that_the_oldest_browsers_lack():
    files = [path for path in THEME.rglob("*") if path.suffix in (".css", ".js", ".html")]
    sources = {path.name: re.sub(r"(?s)/\*.*?\*/", "", path.read_text(encoding="utf-8")) for path in files}
    assert {name: found for name, source in sources.items() if (found := TOO_NEW.findall(source))} == {}
