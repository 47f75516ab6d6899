"""Weighting, evaluation and explanations, against independent answers."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfTransformer

from gefl.corpora.documents import Documents
from gefl.evaluation.scores import evaluate
from gefl.model.explanation import explain, learned_words
from gefl.model.training import train
from gefl.supervision.words import words_from_mapping
from gefl.support.errors import GeflError
from gefl.text.weighting import Weighting


@pytest.mark.parametrize("norm", ["l1", "l2"])
def test_weighting_matches_scikit_learn(model, tickets, norm):
    counts = model.vocabulary.count([*tickets[0], ""])
    theirs = TfidfTransformer(sublinear_tf=True, norm=norm).fit(counts)
    ours = Weighting("sublinear", theirs.idf_, norm).apply(counts)
    assert abs(ours - theirs.transform(counts)).max() < 1e-6


def test_scores_match_scikit_learn(model, tickets):
    texts, labels = [*tickets[0], "zzyzx"], [*sorted(tickets[1][:200]), *tickets[1][200:], "faults"]
    result = evaluate(model, [Documents(texts=texts, labels=labels)], "tickets")
    pair = labels, model.predict(texts).labels()
    assert result.accuracy == pytest.approx(metrics.accuracy_score(*pair))
    theirs = metrics.precision_recall_fscore_support(*pair, labels=model.classes)
    assert np.allclose([result.precision, result.recall, result.f1, result.support], theirs)
    confusion = metrics.confusion_matrix(*pair, labels=[*model.classes, ""])
    assert np.array_equal(result.confusion, confusion[:-1])


def test_labels_that_are_not_classes(model, tickets, keywords):
    batch = Documents(texts=["invoice", "parcel", "bug"], labels=["Billing", "lost", ""])
    assert evaluate(model, [batch], "d").accuracy == 0.5
    against_rest = train(tickets[0], words_from_mapping({"billing": keywords["billing"]})).model
    assert evaluate(against_rest, [batch], "d").accuracy == 1
    with pytest.raises(GeflError, match="not the model's classes"):
        evaluate(model, [Documents(texts=["invoice"], labels=["1"])], "d")


def test_an_explanation_adds_up_to_the_log_odds(model, tickets):
    texts = tickets[0][:20]
    ranked = np.sort(model.predict(texts).probabilities)
    totals = [
        why.bias + sum(word.weight for word in why.supporting + why.opposing)
        for why in explain(model, texts, top=1000)
    ]
    assert totals == pytest.approx(np.log(ranked[:, -1] / ranked[:, -2]), abs=1e-3)


def test_words_beyond_the_keywords_are_learned(tickets, keywords):
    model = train(tickets[0], words_from_mapping(keywords), "ge-fl").model
    learned = {word.term: word.is_keyword for word in learned_words(model, 25)["billing"]}
    assert (learned["invoice"], learned["payment"]) == (True, False)
