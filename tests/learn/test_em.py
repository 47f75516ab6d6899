from dataclasses import dataclass

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from gefl.learn.classifiers import LogisticRegression, NaiveBayes
from gefl.learn.em import Annealing, expectation_maximisation
from gefl.learn.fit import NotConvergedWarning

pytestmark = pytest.mark.filterwarnings("ignore:EM stopped")


def few_labels(labels, count=6):
    known = np.eye(3, dtype=np.float32)[labels]
    known[count:] = 0
    return known


def accuracy(model, counts, labels):
    return np.mean(model.predict_proba(counts).argmax(axis=1) == labels)


def test_naive_bayes_is_scikit_learns(documents):
    counts, labels = documents(90, 30)
    counts = counts[:, counts.sum(axis=0) > 0]
    ours = NaiveBayes(counts, 0.1, 1e-9)(np.eye(3)[labels])
    theirs = MultinomialNB(alpha=0.1).fit(counts, labels)
    np.testing.assert_allclose(
        ours.log_scores(counts), theirs.predict_joint_log_proba(counts), 1e-4
    )


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("weight", [1.0, 0.2])
def test_the_objective_never_falls(documents, seed, weight):
    counts, labels = documents(150, 200, seed)
    counts, known = counts / 8, few_labels(labels, 3)
    bayes = NaiveBayes(counts, 0.05, 0.5)
    result = expectation_maximisation(bayes, bayes(known), counts, known, weight, tolerance=0)
    gains = np.diff(result.objectives)
    assert gains[0] > 0 and (gains > -1e-6 * abs(result.objectives[0])).all()  # float32

    scores = result.model.log_scores(counts).astype(float)
    prior = 0.05 * result.model.weights.sum() + 0.5 * result.model.intercept.sum()
    objective = scores[range(3), labels[:3]].sum() + weight * logsumexp(scores[3:], axis=1).sum()
    assert result.objectives[-1] == pytest.approx(objective + prior, rel=1e-5)


def test_convergence_waits_for_the_annealing(documents):
    counts, labels = documents(150, 100)
    bayes, known = NaiveBayes(counts, 0.1, 1), few_labels(labels)
    result = expectation_maximisation(
        bayes, bayes(known), counts, known, annealing=Annealing(8, 0.5), tolerance=1
    )
    assert result.converged and len(result.objectives) == 5  # at 8, 4, 2, 1 and 1


def test_running_out_of_epochs_is_not_convergence(documents):
    counts, labels = documents(150, 100)
    bayes, known = NaiveBayes(counts, 0.1, 1), few_labels(labels)
    with pytest.warns(NotConvergedWarning, match="1 epochs"):
        result = expectation_maximisation(bayes, bayes(known), counts, known, max_epochs=1)
    assert not result.converged


def test_only_empty_documents_teach_logistic_regression_nothing():
    empty = sparse.csr_array((2, 5), dtype=np.float32)
    model = LogisticRegression(empty)(np.eye(3)[[0, 0]])
    np.testing.assert_allclose(model.predict_proba(empty), 1 / 3, atol=1e-6)


@dataclass
class Foreign:
    """A scikit-learn classifier behind the loop's protocol."""

    model: BernoulliNB
    log_prior = 0.0

    def log_scores(self, features):
        return self.model.predict_joint_log_proba(features)

    def predict_proba(self, features):
        return self.model.predict_proba(features)


@pytest.mark.parametrize("kind", ["bayes", "foreign"])
def test_unlabelled_documents_help_any_classifier(documents, kind):
    counts, labels = documents(300, 300)
    known = few_labels(labels, 9)

    def foreign(soft):
        copies, classes = sparse.vstack([counts] * 3), np.repeat(range(3), len(soft))
        return Foreign(BernoulliNB().fit(copies, classes, sample_weight=soft.T.ravel()))

    classifier = NaiveBayes(counts, 0.1, 1) if kind == "bayes" else foreign
    first = classifier(known)
    result = expectation_maximisation(classifier, first, counts, known)
    assert accuracy(result.model, counts, labels) > accuracy(first, counts, labels) + 0.03


def test_logistic_regression_moves_only_with_sharpened_labels(documents):
    counts, labels = documents(150, 100)
    logistic, known = LogisticRegression(counts, 0.05), few_labels(labels, 30)
    first = logistic(known)
    soft, sharp = (
        expectation_maximisation(
            logistic, first, counts, known, annealing=Annealing(t, end=t), max_epochs=3
        )
        for t in (1, 0.3)
    )
    np.testing.assert_allclose(soft.model.weights, first.weights, atol=0.01)
    assert abs(sharp.model.weights - first.weights).max() > 0.1
    assert (np.diff(sharp.objectives) > 0).all()
