import numpy as np
import pytest
from scipy.special import expit, logit

from gefl.learn.boosting import KeywordPrior, boost

DISTRIBUTIONS = 0.05 + 0.85 * np.eye(3)


def slow_boost(present, labels, rounds, with_prior):
    """AdaBoost.MH by the book: the prior as two more weighted copies of each example."""
    m = len(labels)
    signs, weights, scores = 2 * np.eye(3)[labels] - 1, np.ones((m, 3)), np.zeros((m, 3))
    if with_prior:
        prior = np.array([DISTRIBUTIONS[row[:3]].prod(axis=0) for row in present])
        prior /= prior.sum(axis=1, keepdims=True)
        eta = 2000 * m**-1.66
        signs = np.vstack([signs, np.ones((m, 3)), -np.ones((m, 3))])
        weights = np.vstack([weights, eta * prior, eta * (1 - prior)])
        present, scores = np.tile(present, (3, 1)), np.tile(logit(prior), (3, 1))
    for _ in range(rounds):
        current = weights * expit(-signs * scores)
        current /= current.sum()
        stumps = []
        for word in present.T:
            z, output = 0, np.zeros_like(scores)
            for side in (word, ~word):
                plus, minus = ((current * (signs == s))[side].sum(axis=0) for s in (1, -1))
                z += 2 * np.sqrt(plus * minus).sum()
                output[side] = np.log((plus + 1 / (3 * m)) / (minus + 1 / (3 * m))) / 2
            stumps.append((z, output))
        scores = scores + min(stumps, key=lambda stump: stump[0])[1]
    return scores[:m]


@pytest.mark.parametrize("with_prior", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_equals_the_direct_implementation(documents, seed, with_prior):
    counts, labels = documents(60, 40, seed)
    prior = KeywordPrior(np.arange(3), DISTRIBUTIONS) if with_prior else None
    model = boost(counts, np.eye(3)[labels], 15, prior)
    expected = slow_boost(counts.toarray() > 0, labels, 15, with_prior)
    np.testing.assert_allclose(model.log_odds(counts), expected, atol=1e-6)


def test_without_documents_it_is_the_prior(documents):
    counts, _ = documents(30, 20)
    model = boost(counts[:0], np.empty((0, 3)), prior=KeywordPrior(np.arange(3), DISTRIBUTIONS))
    only_first = (counts[:, :3].toarray() > 0).tolist().index([True, False, False])
    np.testing.assert_allclose(model.predict_proba(counts)[only_first], DISTRIBUTIONS[0])
