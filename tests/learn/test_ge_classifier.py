import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from gefl import GEClassifier
from gefl.learn.estimator import EXPECTED_FAILED_CHECKS

TARGETS = {c: (0.05 + 0.85 * np.eye(3)[c]).tolist() for c in range(3)}


@pytest.mark.filterwarnings("ignore")
def test_scikit_learn_conventions():
    model = GEClassifier({0: [0.9, 0.1]})
    results = check_estimator(model, expected_failed_checks=EXPECTED_FAILED_CHECKS)
    failed = {result["check_name"] for result in results if result["status"] == "xfail"}
    assert failed == set(EXPECTED_FAILED_CHECKS)


def test_learns_words_that_nobody_labelled(documents):
    counts, labels = documents(300, 100)
    model = GEClassifier(TARGETS).fit(counts)
    no_keyword = counts[:, :3].sum(axis=1) == 0
    assert model.converged_ and model.score(counts[no_keyword], labels[no_keyword]) > 0.8


def test_every_kind_of_matrix_gives_the_same_model(documents):
    counts, _ = documents(90, 30)
    model = GEClassifier(TARGETS, tol=1e-8)
    expected = model.fit(counts).predict_proba(counts)
    for same in (counts.toarray(), counts.toarray().tolist(), sparse.coo_matrix(counts, dtype=int)):
        np.testing.assert_allclose(clone(model).fit(same).predict_proba(same), expected, atol=2e-3)


def test_two_classes_have_two_rows_of_weights(documents):
    counts, _ = documents(30, 20)
    model = GEClassifier({0: [0.9, 0.1], 1: [0.1, 0.9]}).fit(counts)
    assert model.coef_.shape == (2, 20) and model.intercept_.shape == (2,)
    assert np.array_equal(model.decision_function(counts) > 0, model.predict(counts))


@pytest.mark.parametrize("weighting", ["presence", "count"])
@pytest.mark.parametrize("length", [1e3, 1e6, 1e9])
def test_awkward_input_gives_a_sound_model(documents, weighting, length):
    counts, labels = documents(150, 60)
    counts = counts.toarray()
    counts[0], counts[1], counts[:, 5] = 0, (counts[1] + 1) * length, 0
    counts[1, :3] = [0, 1, 0]
    targets = {0: [1, 0, 0], 1: [0, 1, 0], 2: [0, 0, 1], 5: [0.2, 0.3, 0.5]}
    with pytest.warns(UserWarning, match=r"columns \[5\]"):
        model = GEClassifier(targets, weighting=weighting).fit(sparse.csr_array(counts))
    assert np.isfinite(model.predict_proba(counts)).all()
    assert model.score(counts, labels) > 0.8


def test_says_when_it_did_not_converge(documents):
    with pytest.warns(ConvergenceWarning):
        assert not GEClassifier(TARGETS, max_iter=2).fit(documents(60, 30)[0]).converged_


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"targets": {}}, "at least one column"),
        ({"targets": {99: [0.9, 0.1]}}, "column 99"),
        ({"targets": {0: [0.9, 0.1], 1: [0.8, 0.1, 0.1]}}, "2 probabilities"),
        ({"targets": {0: [0.9, 0.9]}}, "sum to 1"),
        ({"targets": {0: [np.nan, 0.1]}}, "sum to 1"),
        ({"targets": TARGETS, "variance": 0}, "variance"),
        ({"targets": TARGETS, "weighting": "counts"}, "weighting"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        GEClassifier(**settings).fit(np.eye(4))


def test_needs_fitting():
    with pytest.raises(NotFittedError):
        GEClassifier(TARGETS).predict(np.eye(3))
