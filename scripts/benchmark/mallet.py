"""Run MALLET 2.0.8 for the benchmarks. $MALLET_HOME is its folder, as conda-forge installs it."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.datasets import dump_svmlight_file

from gefl.support.arrays import Array, Matrix


class MalletRun(NamedTuple):
    seconds: float
    """Between MALLET's own lines that open and close training, so without loading."""
    accuracy: float
    objective: float


def command(tool: str, *arguments: object) -> list[str]:
    return java(f"cc.mallet.classify.tui.{tool}", *arguments)


def java(*arguments: object) -> list[str]:
    home = Path(os.environ.get("MALLET_HOME", ""))
    if not (home / "dist" / "mallet.jar").exists():
        sys.exit(
            "Set MALLET_HOME, for instance after: "
            "micromamba create -p ~/mallet -c conda-forge mallet"
        )
    program = shutil.which("java", path=home / "bin") or "java"
    jars = str(home / "dist" / "*")
    return [program, "-Xmx6g", "-cp", jars, *map(str, arguments)]


def run(tool: str, *arguments: object, folder: Path) -> None:
    subprocess.run(command(tool, *arguments), cwd=folder, check=True, capture_output=True)


def import_matrices(folder: Path, train: tuple[Matrix, Array], test: tuple[Matrix, Array]) -> None:
    """Write train.v and test.v. Features and classes are named by their numbers."""
    dump_svmlight_file(*train, str(folder / "train"))
    dump_svmlight_file(*test, str(folder / "test"))
    files = ["--input", "train", "test", "--output", "train.v", "test.v"]
    run("SvmLight2Vectors", *files, folder=folder)


def write_constraints(path: Path, features: list, classes: list, targets: Array) -> None:
    lines = [
        " ".join([str(feature), *(f"{c}:{p!r}" for c, p in zip(classes, target, strict=True))])
        for feature, target in zip(features, np.asarray(targets).tolist(), strict=True)
    ]
    path.write_text("\n".join(lines) + "\n")


GE_TRAINER = 'MaxEntGETrainer,gaussianPriorVariance=1.0,constraintsFile="constraints.txt"'


def train_ge(folder: Path) -> MalletRun:
    hide = "--input", "train.v", "--output", "unlabelled.v", "--hide-targets"
    run("Vectors2Vectors", *hide, folder=folder)
    files = ["--training-file", "unlabelled.v", "--testing-file", "test.v"]
    arguments = command(
        "Vectors2Classify", *files, "--trainer", GE_TRAINER, "--report", "test:accuracy"
    )
    with subprocess.Popen(
        arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        lines = [(time.perf_counter(), line) for line in process.stdout or ()]
    log = "".join(line for _, line in lines)
    if process.returncode:
        sys.exit(f"MALLET failed:\n{log[-2000:]}")
    started, finished = (at for at, line in lines if "Trial 0 Training cc." in line)
    objectives = [float(value) for value in re.findall(r"\) = -(\d+\.\d+)", log)]
    accuracy = float(re.findall(r"test data accuracy = ([\d.]+)", log)[0])
    return MalletRun(finished - started, accuracy, min(objectives))
