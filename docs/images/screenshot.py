"""Retake leaderboard.png from a tournament's folder: python docs/images/screenshot.py DIR"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

WIDTH = 1200
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
    "--disable-quic",
]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": WIDTH, "height": 900})
        page.goto((Path(sys.argv[1]).resolve() / "index.html").as_uri())
        bottom = page.locator("#standings").evaluate(
            "table => table.getBoundingClientRect().bottom"
        )
        page.screenshot(
            path=Path(__file__).with_name("leaderboard.png"),
            clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 16},
            full_page=True,
        )


if __name__ == "__main__":
    main()
