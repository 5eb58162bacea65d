"""The web app in a process of its own, and a browser to look at it."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from helpers import PLYWISE

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def served(home, *words, port=0):
    """Yields the address and the process. Games go to `home`; compiled code stays shared."""
    cache = Path(os.environ["PLYWISE_HOME"], "cache")
    cache.mkdir(parents=True, exist_ok=True)
    if os.name == "posix" and not (home / "cache").exists():
        (home / "cache").symlink_to(cache)
    command = [*PLYWISE, "serve", *words, "--port", str(port), "--no-browser"]
    environment = os.environ | {"PLYWISE_HOME": str(home)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            yield re.search(r"http://\S+/", process.stdout.readline())[0], process
        finally:
            process.kill()


def browser_path():
    if chosen := os.environ.get("PLYWISE_BROWSER"):
        return shutil.which(chosen) or chosen
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = browser_path()
        if path and "firefox" in Path(path).name.lower():
            # This channel drives Mozilla's own build, over WebDriver BiDi.
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=path,
                firefox_user_prefs={"ui.prefersReducedMotion": 1},
            )
        else:
            yield playwright.chromium.launch(executable_path=path, args=_QUIET)
