"""The fast optimiser against slow float64 ones."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import log_softmax, rel_entr, softmax
from sklearn.linear_model import LogisticRegression

from gefl.learn import terms
from gefl.learn.estimator import GEClassifier
from gefl.learn.fit import NotConvergedWarning, fit_linear
from gefl.learn.lbfgs import Stopping
from gefl.learn.spaces import DocumentSpace, WeightSpace, smallest_space
from gefl.methods.ge_fl import fit_ge
from gefl.supervision.knowledge import gather_knowledge
from gefl.supervision.words import Keyword, Words
from gefl.text.vocabulary import Vocabulary

TARGETS = 0.05 + 0.85 * np.eye(3)
TIGHT = Stopping(1e-8)


def with_ones(counts):
    return np.hstack([counts.toarray(), np.ones((counts.shape[0], 1))]).astype(np.float64)


def slow_ge(counts, weights, variance):
    """The objective and gradient as section 3 of the paper writes them."""
    x, share = with_ones(counts), weights / weights.sum(axis=0)

    def objective(flat):
        theta = flat.reshape(-1, 3)
        p = softmax(x @ theta, axis=1)
        expected = share.T @ p
        gradient = theta / variance
        for k, y in np.ndindex(3, 3):
            slope = (share[:, k] * p[:, y])[:, None] * (np.eye(3)[y] - p)
            gradient = gradient - TARGETS[k, y] / expected[k, y] * x.T @ slope
        return rel_entr(TARGETS, expected).sum() + flat @ flat / (2 * variance), gradient.ravel()

    options = {"ftol": 1e-14, "gtol": 1e-9}
    return minimize(
        objective, np.zeros(x.shape[1] * 3), jac=True, method="L-BFGS-B", options=options
    )


@pytest.mark.parametrize("weighting", ["presence", "count"])
@pytest.mark.parametrize(("shape", "space"), [((45, 600), DocumentSpace), ((300, 25), WeightSpace)])
def test_ge_reaches_the_slow_optimum(documents, shape, space, weighting):
    counts, _ = documents(*shape)
    assert isinstance(smallest_space(counts), space)
    weights = counts[:, :3].toarray().astype(float)
    slow = slow_ge(counts, weights if weighting == "count" else 1.0 * (weights > 0), 0.5)

    targets = dict(enumerate(TARGETS))
    fit = GEClassifier(targets, 0.5, weighting, tol=TIGHT.tolerance).fit(counts)
    assert fit.objective_ == pytest.approx(slow.fun, rel=1e-4)
    np.testing.assert_allclose(np.vstack([fit.coef_.T, fit.intercept_]).ravel(), slow.x, atol=3e-3)
    by_default = GEClassifier(targets, 0.5, weighting).fit(counts)
    assert by_default.objective_ == pytest.approx(slow.fun, rel=5e-3)


@pytest.mark.parametrize("shape", [(45, 600), (300, 25)])
@pytest.mark.parametrize("dense", [False, True])
def test_likelihood_is_scikit_learns_logistic_regression(documents, shape, dense):
    counts, labels = documents(*shape)
    features = counts.toarray() if dense else counts
    fit = fit_linear(features, 3, [terms.likelihood(np.eye(3)[labels])], 2.0, TIGHT)
    reference = LogisticRegression(C=2.0, fit_intercept=False, tol=1e-9, max_iter=2000)
    reference.fit(with_ones(counts), labels)
    np.testing.assert_allclose(
        np.vstack([fit.weights, fit.intercept]).T, reference.coef_, atol=0.02
    )


@pytest.mark.parametrize("shape", [(45, 600), (300, 25)])
def test_a_few_huge_documents_do_not_end_the_fit_early(documents, shape):
    counts, labels = documents(*shape)
    soft = np.eye(3)[labels]
    plain = fit_linear(counts, 3, [terms.likelihood(soft)])
    junk = sparse.csr_array(np.float32([[9000, 0], [4000, 300], [0, 7000]]))
    spoilt = sparse.block_diag([counts, junk], format="csr")
    fit = fit_linear(spoilt, 3, [terms.likelihood(np.vstack([soft, np.full((3, 3), 1 / 3)]))])
    assert fit.objective == pytest.approx(plain.objective, rel=0.03)


def test_words_labelled_documents_and_shares_add_up(documents):
    counts, labels = documents(60, 40)
    rows, shares = np.array([50, 4, 9]), np.array([0.6, 0.2, 0.2])
    vocabulary = Vocabulary([f"w{column}" for column in range(40)])
    keywords = tuple(Keyword(f"w{column}", name) for column, name in enumerate("abc"))
    named = {row: "abc"[labels[row]] for row in rows}
    for given in (None, shares):
        known = {} if given is None else dict(zip("abc", given, strict=True))
        knowledge = gather_knowledge(
            Words(tuple("abc"), keywords, known, literal=True), vocabulary, named
        )
        fit = fit_ge(counts, counts, knowledge, label_weight=0.3, shares_strength=1)
        log_p = log_softmax(fit.logits(counts).astype(float), axis=1)
        present = counts[:, :3].toarray() > 0
        expected = present.T @ np.exp(log_p) / present.sum(axis=0)[:, None]
        objective = rel_entr(TARGETS, expected).sum() - 0.3 * log_p[rows, labels[rows]].sum()
        objective += (np.sum(fit.weights**2) + np.sum(fit.intercept**2)) / 2
        objective += 0 if given is None else rel_entr(shares, np.exp(log_p).mean(axis=0)).sum()
        assert fit.objective == pytest.approx(objective, rel=1e-4)


def test_a_fit_that_is_cut_short_says_so(documents):
    counts, labels = documents(60, 40)
    with pytest.warns(NotConvergedWarning):
        fit = fit_linear(counts, 3, [terms.likelihood(np.eye(3)[labels])], stopping=Stopping(0, 2))
    assert not fit.converged
