"""gefl beside scikit-learn and Snorkel."""

import json
import os
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import yaml
from measure import Rows, cost, seconds
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from gefl import KeywordClassifier
from gefl.corpora.named import load_corpus
from gefl.experiments.cells.dataset import load_dataset
from gefl.experiments.config.experiment import load_experiment
from gefl.learn.fit import fit_linear
from gefl.learn.terms import likelihood
from gefl.text.vocabulary import TextSettings, build_vocabulary


def scikit_learn(folder: Path) -> Rows:
    """Counting the words of 20news-bydate, and supervised logistic regression on its tf-idf."""
    corpus = load_corpus("20news-bydate")
    counts = CountVectorizer().fit_transform(corpus.texts)
    features, labels = TfidfTransformer().fit_transform(counts), np.array(corpus.labels)
    loss = likelihood(np.equal.outer(labels, np.unique(labels)))
    jobs = {
        "tokenising": (
            partial(CountVectorizer().fit_transform, corpus.texts),
            partial(build_vocabulary, corpus.texts, TextSettings(stop_list=False, numbers=True)),
        ),
        "logistic regression": (
            partial(LogisticRegression(C=10, max_iter=1000).fit, features, labels),
            partial(fit_linear, features, 20, [loss], 10),
        ),
    }
    for job, works in jobs.items():
        with threadpool_limits(1, "blas"):  # scikit-learn's L-BFGS is slower with more
            theirs, ours = (seconds(work, repeats=1) for work in works)
        times = {"scikit-learn": f"{theirs:.2f} s", "gefl": f"{ours:.2f} s"}
        yield {"job": job, **times, "ratio": f"{theirs / ours:.1f}×"}


def snorkel(folder: Path) -> Rows:
    """The nine keyword tasks, from texts in memory to their labels: time, and accuracy."""
    python = os.environ.get("SNORKEL_PYTHON") or sys.exit("Set SNORKEL_PYTHON to one with snorkel.")
    experiment = load_experiment(Path("keywords"))
    accuracies = []
    for name, data in {cell.dataset: cell.data for cell in experiment.cells}.items():
        dataset = load_dataset(data, experiment.folder)
        words = yaml.safe_load((experiment.folder / str(data.words_file)).read_bytes())
        (task := folder / "task.json").write_text(json.dumps([dataset.texts, words]))
        output = cost(
            [python, Path(__file__).resolve().with_name("snorkel_peer.py"), task], folder
        ).output
        their_seconds, theirs = json.loads(output.splitlines()[-1])

        started = time.perf_counter()
        ours = KeywordClassifier(words).fit(dataset.texts).predict(dataset.texts)
        our_seconds = time.perf_counter() - started
        truth = np.array(dataset.classes)[dataset.labels]
        accuracies.append([np.mean(truth == predicted) for predicted in (theirs, ours)])
        yield {
            "task": name,
            "Snorkel": f"{their_seconds:.1f} s, {accuracies[-1][0]:.3f}",
            "gefl": f"{our_seconds:.1f} s, {accuracies[-1][1]:.3f}",
        }
    theirs, ours = np.mean(accuracies, axis=0)
    yield {"task": "mean", "Snorkel": f"{theirs:.3f}", "gefl": f"{ours:.3f}"}
