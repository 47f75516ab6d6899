"""gefl beside zero-shot classifiers, and its encoder beside sentence-transformers."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import yaml
from measure import GEFL, Rows, cost

from gefl.corpora.named import load_corpus
from gefl.encoder.runtime import load_encoder
from gefl.experiments.config.files import BUNDLED
from gefl.support.cache import digest

E5 = {"model": "intfloat/e5-small-v2", "tokens": 128, "prefix": "query: "}
PEERS = {
    "similarity": E5,
    "SetFit": E5 | {"steps": 20},
    "NLI": {"model": "facebook/bart-large-mnli", "tokens": 128},
}
SAMPLES = {"similarity": 600, "SetFit": 200}
# The NLI pipeline reads a document once for each class: half a minute of CPU with 77 classes.
NLI_SAMPLES = {
    "airline": 10,
    "banking77": 3,
    "cfpb": 5,
    "dbpedia14": 5,
    "sst2": 40,
    "stackoverflow": 10,
    "trec": 110,
    "tweet-emotion": 20,
}
KEPT = Path(os.environ.get("PEERS_ANSWERS", "scratch/peers")).resolve()
_ENCODED = 40


class KeywordTask(NamedTuple):
    name: str
    texts: list[str]
    """In a seeded random order, so that the first of them are a sample."""
    truth: np.ndarray
    words: dict[str, list[str]]


class TimedOutput(NamedTuple):
    seconds: float
    cpu_seconds: float
    output: list[Any]


def zero_shot(folder: Path) -> Rows:
    """Accuracy and time on the eight short-text tasks.

    gefl is fitted to a whole task with no cached embeddings, and scored on each peer's sample.
    Times are for each document labelled, and include any training.
    """
    tasks = [_task(name) for name in NLI_SAMPLES]
    ours, steps = zip(*(_default_recipe(task, folder) for task in tasks), strict=True)
    yield from ({"task": task.name, **its} for task, its in zip(tasks, steps, strict=True))
    for peer in PEERS:
        theirs = _answers(peer, tasks, folder)
        figures = np.array([_compared(*each) for each in zip(tasks, theirs, ours, strict=True)])
        rows = zip([*NLI_SAMPLES, "mean"], [*figures, figures.mean(axis=0)], strict=True)
        for name, (size, accuracy, our_accuracy, wall, cpu, our_wall, our_cpu) in rows:
            yield {
                "peer": peer,
                "task": name,
                "sample": f"{size:.0f}",
                "accuracy (peer, gefl)": f"{accuracy:.3f}, {our_accuracy:.3f}",
                "wall ms": f"{wall:,.1f}, {our_wall:,.1f}",
                "CPU ms": f"{cpu:,.1f}, {our_cpu:,.1f}",
                "CPU ratio": f"{cpu / our_cpu:,.1f}×",
            }


def encoder(folder: Path) -> Rows:
    """Our vectors for intfloat/e5-small-v2 beside those of sentence-transformers."""
    texts = [text for name in NLI_SAMPLES for text in _task(name).texts[:_ENCODED]]
    [theirs] = _ask([{"peer": "vectors", "texts": texts, **E5}], folder / "vectors", folder)
    encode = load_encoder(E5["model"])
    # sentence-transformers reads only the opening of a long text, so gefl does the same here.
    encode = replace(encode, settings=replace(encode.settings, excerpts=1))
    encode(["loads the model"])
    started = time.process_time()
    vectors = encode(texts)
    cpu_seconds = time.process_time() - started
    cosines = (vectors * theirs.output).sum(axis=1) / np.linalg.norm(theirs.output, axis=1)
    yield {
        "texts": f"{len(texts):,}",
        "mean cosine": f"{cosines.mean():.4f}",
        "least": f"{cosines.min():.4f}",
        "sentence-transformers": f"{len(texts) / theirs.cpu_seconds:.0f} a CPU-second",
        "gefl": f"{len(texts) / cpu_seconds:.0f} a CPU-second",
        "ratio": f"{theirs.cpu_seconds / cpu_seconds:.1f}×",
    }


def _compared(task: KeywordTask, theirs: TimedOutput, ours: TimedOutput) -> list[float]:
    size = len(theirs.output)
    accuracies = [np.mean(task.truth[:size] == side.output[:size]) for side in (theirs, ours)]
    times = [1000 * seconds / len(side.output) for side in (theirs, ours) for seconds in side[:2]]
    return [size, *accuracies, *times]


def _default_recipe(task: KeywordTask, folder: Path) -> tuple[TimedOutput, dict[str, str]]:
    """Whole processes: `train`, then `predict`. Also their times, and a second training's."""
    pl.DataFrame({"text": task.texts}).write_csv(folder / "task.csv")
    words = BUNDLED / "words" / f"{task.name}.yaml"
    before = os.times()
    with tempfile.TemporaryDirectory() as cache:
        steps = (
            ["train", "task.csv", "--words", words, "--out", "task.gefl"],
            ["predict", "task.gefl", "task.csv", "--out", "labels.csv"],
        )
        costs = [cost([*GEFL, *step], folder, cache) for step in steps]
        after, again = os.times(), cost([*GEFL, *steps[0]], folder, cache)
    cpu_seconds = sum(after[2:4]) - sum(before[2:4])  # the children's, user and system
    numbers = {name: number for number, name in enumerate(task.words)}
    labels = pl.read_csv(folder / "labels.csv")["label"]
    seconds = sum(each.seconds for each in costs)
    times = dict(zip(("train", "predict", "train again"), map(str, [*costs, again]), strict=True))
    return TimedOutput(seconds, cpu_seconds, [numbers.get(label, -1) for label in labels]), times


def _answers(peer: str, tasks: Sequence[KeywordTask], folder: Path) -> Iterator[TimedOutput]:
    requests = [_requests(peer, task) for task in tasks]
    answers = iter(_ask(list(chain(*requests)), KEPT, folder))
    for own in requests:
        seconds, cpu_seconds, outputs = zip(*islice(answers, len(own)), strict=True)
        yield TimedOutput(sum(seconds), sum(cpu_seconds), list(chain(*outputs)))


def _task(name: str) -> KeywordTask:
    corpus = load_corpus(name)
    words = yaml.safe_load((BUNDLED / "words" / f"{name}.yaml").read_bytes())
    order = np.random.default_rng(0).permutation(len(corpus.documents))
    documents = [corpus.documents[row] for row in order]
    truth = np.array([list(words).index(document.label) for document in documents])
    return KeywordTask(name, [document.text for document in documents], truth, words)


def _spoken(name: str) -> str:
    """'lost_luggage' and 'NaturalPlace' as words."""
    return re.sub(r"[-_]|(?<=[a-z])(?=[A-Z])", " ", name).lower()


def _requests(peer: str, task: KeywordTask) -> list[dict[str, Any]]:
    """The NLI pipeline gets one for each document, so that its sample can grow."""
    if peer == "NLI":
        size = max(NLI_SAMPLES[task.name], int(os.environ.get("NLI_DOCUMENTS", 0)))
        samples = [[text] for text in task.texts[:size]]
    else:
        samples = [task.texts[: SAMPLES[peer]]]
    words = {_spoken(name): own for name, own in task.words.items()}
    return [{"peer": peer, "texts": texts, "words": words, **PEERS[peer]} for texts in samples]


def _ask(requests: Sequence[dict[str, Any]], kept: Path, folder: Path) -> list[TimedOutput]:
    """Only the requests with no answer in `kept` are run."""
    answers = [kept / f"{request['peer']}-{digest(request)[:16]}.json" for request in requests]
    files = []
    for request, answer in zip(requests, answers, strict=True):
        if not answer.exists():
            files.append(folder / f"request-{answer.name}")
            files[-1].write_text(json.dumps(request | {"answer": str(answer)}))
    if files:
        python = os.environ.get("PEERS_PYTHON") or sys.exit("Set PEERS_PYTHON to one with setfit.")
        kept.mkdir(parents=True, exist_ok=True)
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
        command = [python, Path(__file__).with_name("zero_shot_peer.py"), *files]
        subprocess.run(command, env=one_thread, stdout=sys.stderr, check=True)
    return [TimedOutput(*json.loads(answer.read_text())) for answer in answers]
