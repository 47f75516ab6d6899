"""gefl beside MALLET, on identical input."""

import os
import tarfile
from functools import partial
from pathlib import Path

import mallet
import numpy as np
from measure import GEFL, Rows, cost, seconds

from gefl import GEClassifier
from gefl.corpora.named import fetch
from gefl.experiments.cells.dataset import load_dataset
from gefl.experiments.cells.run import Run
from gefl.experiments.cells.split import Split, split_dataset
from gefl.experiments.config.experiment import load_experiment
from gefl.support.arrays import Array


def _run(config: str, trial: int, *overrides: str) -> Run:
    experiment = load_experiment(Path(config), overrides)
    cell = experiment.cells[trial]
    return Run(split_dataset(load_dataset(cell.data, experiment.folder), cell), cell)


def _import(folder: Path, split: Split, rows: Array) -> None:
    labels = split.oracle.labels(rows)
    mallet.import_matrices(
        folder, (split.pool.counts[rows], labels), (split.test.counts, split.test_labels)
    )


def ge_fit(folder: Path) -> Rows:
    """GEClassifier.fit with default settings on Table 1's splits; no loading is counted."""
    for dataset, trials in (("20-newsgroups", 5), ("webkb", 3), ("ibm-mac", 3)):
        for trial in range(trials):
            run = _run("table1", trial, f"datasets={dataset}", "methods=ge-fl")
            split, task = run.split, run.task
            columns, counts = task.associations.columns.tolist(), split.pool.counts
            _import(folder, split, np.arange(counts.shape[0]))
            classes = list(range(len(split.pool.classes)))
            mallet.write_constraints(folder / "constraints.txt", columns, classes, task.targets)
            theirs = mallet.train_ge(folder)

            targets = dict(zip(columns, task.targets, strict=True))
            ours = seconds(partial((model := GEClassifier(targets)).fit, counts))
            optimum = GEClassifier(targets, tol=1e-7, max_iter=5000).fit(counts).objective_
            accuracy = model.score(split.test.counts, split.test_labels)
            yield {
                "dataset": dataset,
                "MALLET": f"{theirs.seconds:.2f} s",
                "gefl": f"{ours:.3f} s",
                "ratio": f"{theirs.seconds / ours:.0f}×",
                "MALLET's objective": f"{theirs.objective:.3f}",
                "gefl's": f"{model.objective_:.3f}",
                "gefl above the optimum": f"{model.objective_ / optimum - 1:.1%}",
                "accuracy (MALLET, gefl)": f"{theirs.accuracy:.3f}, {accuracy:.3f}",
            }


def whole_process(folder: Path) -> Rows:
    """From the raw 20 Newsgroups folder and 1,000 constraints to a trained model."""
    with tarfile.open(fetch("20-newsgroups")[0]) as archive:
        archive.extractall(folder, filter="data")
    os.sync()
    task = _run("table1", 0, "datasets=20-newsgroups", "methods=ge-fl").task
    words = [task.pool.vocabulary.terms[column] for column in task.associations.columns]
    mallet.write_constraints(
        folder / "constraints.txt", words, list(task.pool.classes), task.targets
    )

    groups = sorted((folder / "20_newsgroups").iterdir())
    reading = "--skip-header --remove-stopwords --encoding ISO-8859-1 --token-regex \\p{L}{2,}"
    importer = mallet.command(
        "Text2Vectors", "--input", *groups, "--output", "raw.v", *reading.split()
    )
    files = "--training-file unlabelled.v --testing-file few.v --output-classifier model.mallet"
    trainer = mallet.command(
        "Vectors2Classify",
        *files.split(),
        "--trainer",
        mallet.GE_TRAINER,
        "--report",
        "test:accuracy",
    )
    train = [*GEFL, "train", "20_newsgroups", "--words", "constraints.txt", "--method", "ge-fl"]
    for _ in range(3):
        importing = cost(importer, folder)
        # MALLET needs its labels hidden and a test file. Neither is counted against it.
        for options in (
            "--output unlabelled.v --hide-targets",
            "--training-file few.v --training-portion 0.001",
        ):
            mallet.run("Vectors2Vectors", "--input", "raw.v", *options.split(), folder=folder)
        training = cost(trainer, folder)
        ours = cost([*train, "--out", "model.gefl"], folder)
        yield {
            "MALLET's import": str(importing),
            "MALLET's training": str(training),
            "gefl train": str(ours),
            "ratio": f"{(importing.seconds + training.seconds) / ours.seconds:.1f}×",
        }


def naive_bayes_em(folder: Path) -> Rows:
    """Naive Bayes EM on 20news-bydate from the same 320 labels, each tool with its own settings."""
    run = _run("em", 0, "methods=em", "labelled_per_class=16")
    split, task = run.split, run.task
    labelled = task.labelled.rows
    unlabelled = np.setdiff1d(np.arange(len(task.pool.rows)), labelled)
    _import(folder, split, np.concatenate([labelled, unlabelled]))
    driver = mallet.java(Path(__file__).resolve().with_name("MalletEM.java"), len(labelled))
    theirs = mallet.MalletRun(*map(float, cost(driver, folder).output.split()[-2:]), np.nan)
    ours = seconds(partial(run.cell.parts["trainer"], task))
    accuracy = np.mean(run.trained.probabilities.argmax(axis=1) == split.test_labels)
    yield {
        "MALLET": f"{theirs.seconds:.2f} s",
        "gefl": f"{ours:.2f} s",
        "ratio": f"{theirs.seconds / ours:.0f}×",
        "accuracy (MALLET, gefl)": f"{theirs.accuracy:.3f}, {accuracy:.3f}",
    }
