"""Each command, library entry point and trainer, on inputs that grow."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import inputs
from inputs import WORDS, short_documents
from measure import GEFL, Cost, Rows, cost

import gefl.experiments.cells.trainers  # noqa: F401 - registers them
from gefl.experiments.parts import catalogue


def _growth(name: str, run: Callable[[Path], Cost], folder: Path, usual: int) -> dict[str, str]:
    sizes = (1_000, usual, 10 * usual)
    costs = [run(short_documents(folder, size)) for size in sizes]
    time, memory = (costs[2][n] / costs[1][n] for n in range(2))
    row = {f"{size:,}": str(each) for size, each in zip(sizes, costs, strict=True)}
    return {"": name, **row, "tenfold costs": f"{time:.1f}× time, {memory:.1f}× memory"}


def commands(folder: Path) -> Rows:
    """Whole processes, by the number of generated short documents."""
    lines = {
        "train --method ge-fl": "train {docs} --words {words} --out {model} --method ge-fl",
        "train": "train {docs} --words {words} --out {model}",
        "predict": "predict {model} {docs} --out predictions.csv",
        "evaluate": "evaluate {model} {docs}",
        "audit --out": "audit {model} {docs} --out {docs}.sheet.csv",
        "explain": "explain {model}",
        "suggest": "suggest {docs}",
        "suggest --words": "suggest {docs} --words {words}",
    }

    def run(line: str, docs: Path) -> Cost:
        names = {"docs": docs, "words": WORDS, "model": docs.with_suffix(".gefl")}
        return cost([*GEFL, *(word.format(**names) for word in line.split())], folder)

    run(lines["train"], short_documents(folder, 1_000))  # compiles
    yield {"": "--help", "1,000": str(cost([*GEFL, "--help"], folder))}
    for name, line in lines.items():
        yield _growth(name, lambda docs, line=line: run(line, docs), folder, 100_000)


_LIBRARY_SETUP = """
import sys, time, polars, yaml
from gefl import GEClassifier, KeywordClassifier
from gefl.text.vocabulary import build_vocabulary
texts, words = polars.read_csv(sys.argv[1])["text"].to_list(), yaml.safe_load(open(sys.argv[2]))
"""
_GE_SETUP = """
terms, counts = build_vocabulary(texts)
model = GEClassifier({
    terms.columns[word]: [0.9 if other == name else 0.1 / 19 for other in words]
    for name in words for word in words[name] if word in terms.columns
})
"""


def library(folder: Path) -> Rows:
    """One call, by the number of generated short documents; memory is the whole process's."""
    calls = {
        "GEClassifier.fit": (_GE_SETUP, "model.fit(counts)"),
        "GEClassifier.predict": (_GE_SETUP + "model.fit(counts)", "model.predict(counts)"),
        "KeywordClassifier.fit": ("", "KeywordClassifier(words).fit(texts)"),
        "KeywordClassifier.predict": (
            "model = KeywordClassifier(words).fit(texts[:20_000])",
            "model.predict(texts)",
        ),
    }

    def run(setup: str, call: str, docs: Path) -> Cost:
        timed = f"\nstarted = time.perf_counter()\n{call}\nprint(time.perf_counter() - started)"
        whole = cost([sys.executable, "-c", _LIBRARY_SETUP + setup + timed, docs, WORDS], folder)
        return whole._replace(seconds=float(whole.output.split()[-1]))

    for name, steps in calls.items():
        yield _growth(name, lambda docs, steps=steps: run(*steps, docs), folder, 100_000)


def trainers(folder: Path) -> Rows:
    """One cell of `gefl run`, by the number of documents; one in twenty is labelled if need be."""
    known = catalogue()["trainer"]

    def run(trainer: str, docs: Path) -> Cost:
        wants_labels = known[trainer].needs == "documents" or "boosting" in trainer
        settings = {"documents": str(docs), "associations": "file", "words_file": str(WORDS)}
        labelled = {"labelled": int(docs.stem.split("-")[1]) // 20} if wants_labels else {}
        config = {"datasets": {"generated": settings}, "methods": {trainer: labelled}}
        (folder / "one.yaml").write_text(json.dumps(config))
        whole = cost([*GEFL, "run", "one.yaml", "--jobs", 1], folder)
        manifest = json.loads((folder / "results/one/manifest.json").read_text())
        return whole._replace(seconds=max(0.01, manifest["timings"]["cell_seconds"]))

    # These two embed every document, so their time is the encoder's, which has a part of its own.
    for name in (name for name in known if name not in ("similarity", "logistic-on-embeddings")):
        yield _growth(name, lambda docs, name=name: run(name, docs), folder, 10_000)


def many_classes(folder: Path) -> Rows:
    """200 classes with 5,000 keywords, on 100,000 generated short documents."""
    docs, words = inputs.many_classes(folder, 100_000)
    for method in ("ge-fl", "auto"):
        train = "train", docs, "--words", words, "--out", "many.gefl", "--method", method
        training = cost([*GEFL, *train], folder)
        scoring = cost([*GEFL, "evaluate", "many.gefl", docs, "--json"], folder)
        accuracy = json.loads(scoring.output[scoring.output.index("{") :])["accuracy"]
        costs = {"train": str(training), "evaluate": str(scoring)}
        yield {"method": method, **costs, "accuracy": f"{accuracy:.3f}"}
