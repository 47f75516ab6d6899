"""Time the labelling page in Chromium, from a key press to the next word and to the new model.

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
  const isUpToDate = () => text("#model-status").startsWith("Preview");
  return [nextWord, awaitModel && !isUpToDate() ? await until(isUpToDate) : nextWord];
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
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.goto(address)
                page.get_by_text("Preview.").wait_for(timeout=120_000)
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
        times.append(page.evaluate(PRESS_AND_TIME, [str(number % 10), is_last]))
    return np.array(times[burst - 1 :: burst])


def main() -> None:
    with labelling_page() as page:
        idle, busy = answer_words(page, burst=1), answer_words(page, burst=2)
    rows = {
        "next word": idle[:, 0],
        "next word, during a refit": busy[:, 0],
        "new model": idle[:, 1],
        "new model, during a refit": busy[:, 1],
    }
    for name, times in rows.items():
        print(f"{name:28}median {np.median(times):5.0f} ms   worst {times.max():5.0f} ms")


if __name__ == "__main__":
    main()
