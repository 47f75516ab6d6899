"""Scoring with several labels, against scikit-learn."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from gefl.evaluation.scores import evaluate_indicators, evaluate_pairs
from gefl.render.evaluation_report import evaluation_report
from gefl.supervision.knowledge import indicators, joined_labels
from gefl.support.errors import GeflError


@pytest.fixture
def several(model):
    return replace(model, multi_label=True)


@pytest.mark.parametrize("seed", range(5))
def test_scores_match_scikit_learn(several, seed):
    rng = np.random.default_rng(seed)
    true = rng.random((300, 4)) < [0.05, 0.2, 0.4, 0.6]
    predicted = true ^ (rng.random(true.shape) < 0.15)
    names = np.array(several.classes)
    written = [" | ".join(rng.permutation(names[row])).title() for row in true]
    given = ["|".join(names[row]) for row in predicted]
    assert np.array_equal(indicators(given, several.classes), predicted)
    assert joined_labels(predicted, several.classes) == given
    from_labels = evaluate_pairs(Counter(zip(written, given, strict=True)), several, "d", print)
    for ours in from_labels, evaluate_indicators(several.classes, true, predicted):
        theirs = metrics.precision_recall_fscore_support(true, predicted)
        assert np.allclose([ours.precision, ours.recall, ours.f1, ours.support], theirs)
        figures = ours.as_json()
        assert figures["documents"] == 300
        assert figures["accuracy"] == pytest.approx(metrics.accuracy_score(true, predicted))
        for mean in "micro", "macro":
            theirs = metrics.f1_score(true, predicted, average=mean)
            assert figures[f"{mean}_f1"] == pytest.approx(theirs)


def test_a_missed_class_is_confused_with_what_was_given_instead(several):
    pairs = Counter({("account|billing", "billing|faults"): 3, ("account|billing", "billing"): 2})
    result = evaluate_pairs(pairs, several, "d", print)
    assert result.confusion[:2].tolist() == [[0, 0, 0, 3, 2], [0, 5, 0, 0, 0]]
    assert evaluation_report(result).startswith("Micro-F1 0.556")


def test_a_blank_is_no_class_unless_the_file_says_none(several):
    pairs, notes = Counter({("billing", "billing"): 2, ("", "faults"): 1}), []
    assert evaluate_pairs(pairs, several, "d", notes.append).accuracy == 2 / 3
    pairs["None", ""] = 1
    assert evaluate_pairs(pairs, several, "d", notes.append).accuracy == 1
    assert ["having no class" in notes[0], "left out" in notes[1]] == [True, True]


def test_micro_f1_with_one_label_matches_scikit_learn(model):
    true, given = ["billing", "billing", "faults", "account"], ["billing", "", "billing", "account"]
    ours = evaluate_pairs(Counter(zip(true, given, strict=True)), model, "d", print).micro_f1
    assert ours == metrics.f1_score(true, given, labels=model.classes, average="micro")


def test_joined_labels_for_a_model_of_one_label_name_the_flag(model):
    pairs = Counter([("billing", "billing"), ("billing|faults", "billing")])
    with pytest.raises(GeflError, match="--multi-label"):
        evaluate_pairs(pairs, model, "d", print)
