"""Retake the pictures in docs/images, on the generated example and with scripted answers.

python scripts/page_screenshots.py
"""

import csv
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, expect, sync_playwright

ROOT = Path(__file__).parents[1]
TICKETS = ROOT / "gefl" / "examples" / "tickets.csv"
CLASSES = ["account", "billing", "delivery", "faults"]
WORDS = """\
account: [password, signed in]
billing: [invoice, refund*]
delivery: [parcel]
faults:
  description: The app or the device does not work
  words: [crash, error]
"""
AUDITED = 40


@contextmanager
def labelling_page(browser: Browser, *options: str) -> Iterator[Page]:
    with TemporaryDirectory() as folder:
        shutil.copy(TICKETS, Path(folder, "generated-tickets.csv"))
        Path(folder, "mine.yaml").write_text(WORDS)
        command = [sys.executable, "-m", "gefl", "label", "generated-tickets.csv", "--no-browser"]
        with subprocess.Popen([*command, *options], cwd=folder, stdout=subprocess.PIPE) as server:
            try:
                page = browser.new_page()
                page.goto(server.stdout.readline().decode())
                yield page
            finally:
                server.terminate()


def press(page: Page, key: str) -> None:
    before = page.locator("#item").text_content()
    page.keyboard.press(key)
    expect(page.locator("#item")).not_to_have_text(before)


def take(page: Page, name: str) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(3000)  # The model and the lists catch up.
    page.screenshot(path=ROOT / "docs" / "images" / f"label-{name}.png")


def work_mode(page: Page) -> None:
    with TICKETS.open(encoding="utf-8", newline="") as file:
        keys = {row["id"]: str(CLASSES.index(row["label"]) + 1) for row in csv.DictReader(file)}

    def answer() -> None:
        press(page, keys[page.locator("#verdict .buttons bdi").text_content()])

    expect(page.locator("#model-status")).to_contain_text("Up to date")
    page.keyboard.type("/courier\n3")
    take(page, "work")
    page.emulate_media(color_scheme="dark")
    take(page, "work-dark")
    page.emulate_media(color_scheme="light")
    press(page, "d")
    answer()
    take(page, "review")
    page.get_by_role("button", name="Audit").click()
    expect(page.get_by_text("Which class is this?")).to_be_visible()
    for _ in range(AUDITED):
        answer()
    take(page, "audit")


def study_mode(page: Page) -> None:
    expect(page.get_by_role("button", name="Start")).to_be_visible()
    for key in "psss":
        press(page, key)
    take(page, "study")


def main() -> None:
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        with labelling_page(browser, "--words", "mine.yaml") as page:
            work_mode(page)
        with labelling_page(browser, "--study", "--classes", ",".join(CLASSES)) as page:
            study_mode(page)


if __name__ == "__main__":
    main()
