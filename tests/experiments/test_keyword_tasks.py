"""The stress cases, the confidence measures and the ablation."""

from collections import Counter

import numpy as np
import pytest

from gefl.corpora.corpus import Corpus, LabelledText
from gefl.corpora.sources import EXAMPLES
from gefl.evaluation.confidence import confidence_metrics
from gefl.experiments.cells.stress import STRESSES
from gefl.supervision.words import words_from_mapping

CORPUS = Corpus("toy", [LabelledText(f"{c} {n}", c) for c in "abcde" for n in range(200)])
WORDS = words_from_mapping({c: [f"{c}{n}" for n in range(4)] for c in "abcde"})


def stressed(name):
    return STRESSES[name](CORPUS, WORDS, np.random.default_rng(0))


def test_skewed_and_small_corpora():
    sizes = Counter(stressed("skewed")[0].labels).values()
    assert (max(sizes), min(sizes)) == (200, 10)
    assert len(set(stressed("300-documents")[0].texts)) == 300


def test_fewer_and_wrong_keywords():
    assert sorted(keyword.label for keyword in stressed("one-keyword")[1].keywords) == [*"abcde"]
    is_wrong = [k.word[0] != k.label for k in stressed("wrong-keywords")[1].keywords]
    assert (sum(is_wrong), len(is_wrong)) == (2, 20)


def test_a_third_of_the_documents_have_no_listed_class():
    corpus, words = stressed("catch-all")
    assert words.wordless_classes == ["other"]
    assert corpus.labels.count("other") * 3 == len(corpus.labels)
    assert all((d.label == "other") != (d.text[0] in words.classes) for d in corpus.documents)


def test_confidence_metrics_by_hand():
    metrics = confidence_metrics(np.array([0.95, 0.95, 0.65, 0.55]), np.array([1, 0, 1, 1], bool))
    assert metrics == pytest.approx(
        {
            "calibration_error": (0.9 + 0.35 + 0.45) / 4,
            "accuracy_surest_25": 1 / 2,  # the first two are tied
            "accuracy_surest_50": 1 / 2,
            "accuracy_surest_75": 2 / 3,
            "surest_half_gain": 1 / 2 - 3 / 4,
        }
    )


def test_the_ablation_starts_from_the_saved_model(config, run):
    settings = {"words_file": str(EXAMPLES / "words.yaml"), "measure": "confidence"}
    methods = {
        "saved": {"trainer": "gefl-train", "recipe": "auto"},
        "whole": {"trainer": "auto-without"},
        "uncalibrated": {"trainer": "auto-without", "without": "calibration"},
    }
    rows = run(config(trials=1, settings=settings | {"stress": "catch-all"}, methods=methods))
    saved, whole, uncalibrated = rows["calibration_error"]
    assert saved == whole != uncalibrated
    assert rows["accuracy"].nunique() == 1
