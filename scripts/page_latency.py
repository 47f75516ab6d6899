"""Time the labelling page in Chromium, from a key or a click to its result and to the new model.

    python scripts/page_latency.py [REPEATS]

The answers that it gives are arbitrary. The first run embeds 20 Newsgroups, which takes minutes.
"""

import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, sync_playwright

from gefl.support.progress import note

CORPUS = "20-newsgroups"
WORDS = Path(__file__).parents[1] / "configs" / "words" / "ng20.yaml"
PAUSE_MS = 500
SEARCH = "#selection input[name=search]"

# The clock runs inside the page, so that driving the browser adds nothing.
ACT_AND_TIME = """async ({ key, target, watched }) => {
  const text = (selector) => document.querySelector(selector).textContent;
  const [before, start] = [text(watched), performance.now()];
  const until = async (isDone) => {
    while (!isDone()) {
      if (performance.now() - start > 120_000) throw new Error(`${watched} did not change.`);
      await new Promise((resolve) => setTimeout(resolve, 4));
    }
    return performance.now() - start;
  };
  const element = document.querySelector(target);
  if (key) element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  else element.click();
  const shown = await until(() => text(watched) !== before);
  return [shown, await until(() => text("#model-status").startsWith("Up to date"))];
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
                note("Waiting for the embeddings and the first model.")
                page.get_by_text("Up to date.").wait_for(timeout=3_600_000)
                yield page
            finally:
                server.terminate()


def act(page: Page, watched: str, key: str = "", target: str = "body") -> list[float]:
    """Press a key or click, and give the milliseconds to a change of `watched` and to the model."""
    page.wait_for_timeout(PAUSE_MS)
    return page.evaluate(ACT_AND_TIME, {"key": key, "target": target, "watched": watched})


def answer(page: Page, number: int, item: str) -> dict[str, float]:
    shown, refitted = act(page, "#item", key=str(number % 9 + 1))
    return {f"{item}: next one shown": shown, f"{item}: figures updated": refitted}


def browse(page: Page, number: int) -> dict[str, float]:
    times = {
        "open a class": act(page, "#item", target=f"#classes > :nth-child({number % 20 + 1}) h3 *"),
        "next document": act(page, "#item", key="ArrowRight"),
    }
    page.eval_on_selector(SEARCH, "(box) => (box.value = 'because')")
    times["search"] = act(page, "#pager", key="Enter", target=SEARCH)
    return {name: shown for name, (shown, _) in times.items()}


def report(rounds: list[dict[str, float]]) -> None:
    times = defaultdict(list)
    for each in rounds:
        for name, milliseconds in each.items():
            times[name].append(milliseconds)
    for name, all_times in times.items():
        median, worst = np.median(all_times), max(all_times)
        print(f"{name:28}median {median:5.0f} ms   worst {worst:5.0f} ms", flush=True)


def main(repeats: int = 15) -> None:
    with labelling_page() as page:
        report([answer(page, number, "keyword") for number in range(repeats)])
        act(page, "#item", key="d")
        report([answer(page, number, "label") for number in range(repeats)])
        report([browse(page, number) for number in range(repeats)])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
