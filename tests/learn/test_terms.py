"""Every loss term against finite differences and against its formula, written densely."""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import approx_fprime, minimize
from scipy.special import entr, rel_entr, softmax

from gefl.learn import terms

rng = np.random.default_rng(0)
N, C = 12, 4
WEIGHTS = rng.poisson(0.8, (N, 5)).astype(np.float32)
WEIGHTS[:, 4] = 0  # matches no document
TARGETS = rng.dirichlet(np.ones(C), 5)
TARGETS[0] = [1, 0, 0, 0]
TARGETS[1] = [0.1, 0.3, 0.3, 0.3]
POOLED = np.zeros((5, C), bool)
POOLED[1, 1:] = True
STRENGTHS = np.array([1, 2, 0.5, 1, 1])
SHARES = np.array([0.5, 0.3, 0.2, 0])
ROWS = np.array([7, 2, 3])
SOFT = rng.dirichlet(np.ones(C), 3) * [[1], [0.25], [0]]
LOW, HIGH = np.full((2, 5, C), np.nan)
LOW[0, 0], HIGH[0, 0] = 0.9, 1  # missed from below
LOW[1, 2], HIGH[1, 2] = 0.001, 0.999  # met
HIGH[2, 1] = 0.01  # missed from above
LOW[4, 0] = 0.9


def means(p):
    return WEIGHTS.T[:4] @ p / WEIGHTS.sum(axis=0)[:4, None]


def divergences(p):
    return rel_entr(TARGETS[:4], means(p)).sum(axis=1)


def squared_distance(p):
    return ((TARGETS[:4] - means(p)) ** 2).sum(axis=1) @ STRENGTHS[:4]


def projection(p):
    """The primal problem, over every document's q."""

    def cost(logits):
        q = softmax(logits.reshape(N, C), axis=1)
        return rel_entr(q, p).sum() + 5 * squared_distance(q)

    return minimize(cost, np.log(p).ravel(), tol=1e-7).fun


def pooled_divergence(p):
    first = WEIGHTS[:, 1] @ p[:, 0] / WEIGHTS[:, 1].sum()
    return divergences(p)[[0, 2, 3]].sum() + rel_entr([0.1, 0.9], [first, 1 - first]).sum()


matrix = sparse.csr_array(WEIGHTS)
CASES = {
    "ge": (terms.generalized_expectation(matrix, TARGETS), lambda p: divergences(p).sum()),
    "ge with strengths": (
        terms.generalized_expectation(matrix, TARGETS, STRENGTHS),
        lambda p: divergences(p) @ STRENGTHS[:4],
    ),
    "ge with pooled classes": (
        terms.generalized_expectation(matrix, TARGETS, pooled=POOLED),
        pooled_divergence,
    ),
    "squared distance": (terms.squared_expectation(matrix, TARGETS, STRENGTHS), squared_distance),
    "ranges": (
        terms.expectation_ranges(matrix, LOW, HIGH, STRENGTHS),
        lambda p: (0.9 - means(p)[0, 0]) ** 2 + 0.5 * (means(p)[2, 1] - 0.01) ** 2,
    ),
    "posterior regularization": (
        terms.posterior_regularization(matrix, TARGETS, 5 * STRENGTHS),
        projection,
    ),
    "label regularization": (
        terms.label_regularization(SHARES, 3),
        lambda p: 3 * rel_entr(SHARES, p.mean(axis=0)).sum(),
    ),
    "hard labels": (
        terms.likelihood(np.eye(C)[[0, 3, 3]], ROWS),
        lambda p: -np.log(p[ROWS, [0, 3, 3]]).sum(),
    ),
    "weighted soft labels": (
        terms.likelihood(SOFT, ROWS),
        lambda p: rel_entr(SOFT, p[ROWS] * SOFT.sum(axis=1, keepdims=True)).sum(),
    ),
    "entropy": (terms.entropy(0.7, ROWS), lambda p: 0.7 * entr(p[ROWS]).sum()),
    "a sum": (
        terms.total(terms.entropy(1), terms.label_regularization(SHARES)),
        lambda p: entr(p).sum() + rel_entr(SHARES, p.mean(axis=0)).sum(),
    ),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", CASES)
def test_value_and_gradient(name, seed):
    term, formula = CASES[name]
    logits = np.random.default_rng(seed).normal(0, 2, (N, C))
    value, gradient = term(logits)
    assert value == pytest.approx(formula(softmax(logits, axis=1)), abs=1e-5)
    numerical = approx_fprime(logits.ravel(), lambda x: term(x.reshape(N, C))[0], 1e-7)
    np.testing.assert_allclose(gradient.ravel(), numerical, atol=1e-5)


@pytest.mark.parametrize("name", CASES)
def test_extreme_logits_stay_finite(name):
    logits = np.tile(np.float32([-1e30, 1e30, 0, 5]), (N, 1))
    value, gradient = CASES[name][0](logits)
    assert np.isfinite(value) and np.isfinite(gradient).all()
