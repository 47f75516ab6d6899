"""Time the labelling page in Chromium, from a key or click to its result and to the new model.

python scripts/page_latency.py
"""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, sync_playwright

CORPUS = "20-newsgroups"
WORDS = Path(__file__).parents[1] / "configs" / "words" / "ng20.yaml"
REPEATS = 15
PAUSE_MS = 250

# Timed inside the page, so that driving the browser adds nothing.
PRESS_AND_TIME = """async ([key, awaitModel]) => {
  const text = (selector) => document.querySelector(selector).textContent;
  const until = (isDone) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!isDone()) return;
      observer.disconnect();
      resolve(performance.now() - start);
    });
    observer.observe(document.body, { childList: true, subtree: true });
  });
  const [word, start] = [text("#item h2"), performance.now()];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const nextWord = await until(() => text("#item h2") !== word);
  const isUpToDate = () => text("#model-status").startsWith("Up to date");
  return [nextWord, awaitModel && !isUpToDate() ? await until(isUpToDate) : nextWord];
}"""

DO_AND_TIME = """async ([selector, watched]) => {
  const text = () => document.querySelector(watched).textContent;
  const [before, start] = [text(), performance.now()];
  const target = document.querySelector(selector);
  if (target.matches("input")) target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  else target.click();
  while (text() === before) await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}"""


@contextmanager
def labelling_page() -> Iterator[Page]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        words = shutil.copy(WORDS, folder)
        command = [sys.executable, "-m", "gefl", "label", CORPUS, "--words", words, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                address = server.stdout.readline()
                browser = playwright.chromium.launch(
                    executable_path=shutil.which("chromium"),
                    args=["--disable-background-networking"],
                )
                page = browser.new_page()
                page.goto(address)
                page.get_by_text("Up to date.").wait_for(timeout=600_000)  # after embedding
                yield page
            finally:
                server.terminate()


def answer_words(page: Page, burst: int) -> np.ndarray:
    """Milliseconds to the next word and the new model, for the last answer of each burst.

    The classes given are arbitrary.
    """
    times = []
    for number in range(burst * REPEATS):
        page.wait_for_timeout(PAUSE_MS)
        is_last = number % burst == burst - 1
        times.append(page.evaluate(PRESS_AND_TIME, [str(number % 9 + 1), is_last]))
    return np.array(times[burst - 1 :: burst])


def review(page: Page) -> dict[str, list[float]]:
    """Milliseconds to open a class, its next document, and the results of a search."""
    times: dict[str, list[float]] = {"open a class": [], "next document": [], "search": []}
    for number in range(REPEATS):
        search = "#selection input[name=search]"
        steps = {
            "open a class": [f"#classes > :nth-child({number + 1}) h3 button", "#item"],
            "next document": ["#verdict .arrow:last-child", "#item"],
            "search": [search, "#pager"],
        }
        for name, step in steps.items():
            page.wait_for_timeout(PAUSE_MS)
            if name == "search":
                page.eval_on_selector(search, "(box) => (box.value = 'because')")
            times[name].append(page.evaluate(DO_AND_TIME, step))
    return times


def main() -> None:
    with labelling_page() as page:
        reviewing = review(page)
        page.keyboard.press("w")
        idle, busy = answer_words(page, burst=1), answer_words(page, burst=2)
    rows = {
        "next word": idle[:, 0],
        "next word, during a refit": busy[:, 0],
        "new model": idle[:, 1],
        "new model, during a refit": busy[:, 1],
    }
    for name, times in (rows | reviewing).items():
        print(f"{name:28}median {np.median(times):5.0f} ms   worst {max(times):5.0f} ms")


if __name__ == "__main__":
    main()
