"""Section 4 on five documents that can be worked by hand."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score

from gefl.supervision.associations import Associations
from gefl.supervision.lda import (
    frequency_candidates,
    lda_candidates,
    round_robin,
    sampled_by_frequency,
)
from gefl.supervision.oracle import Oracle
from gefl.supervision.references import schapire, voted

# puck, bat, game, rare, unseen
COUNTS = sparse.csr_array(
    np.float32(
        [[3, 0, 1, 0, 0], [1, 1, 1, 0, 0], [0, 1, 1, 1, 0], [0, 4, 0, 0, 0], [0, 0, 1, 0, 0]]
    )
)
LABELS = np.array([0, 0, 1, 1, 1])
WORDS = Associations(np.array([0, 1]), np.eye(2, dtype=bool))


def test_features_by_entropy_with_ties_to_the_more_frequent():
    oracle = Oracle(COUNTS, LABELS, 2)
    assert oracle.by_entropy(0).tolist() == [0, 3, 1, 2]
    assert oracle.by_entropy(2).tolist() == [1, 2]


def test_features_class_by_class():
    rows = [[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 1], [0, 0, 0, 1], [0, 0, 0, 1]]
    oracle = Oracle(sparse.csr_array(np.float32(rows)), np.array([0, 0, 0, 1, 1]), 2)
    assert oracle.by_entropy(0).tolist() == [0, 1, 2, 3]
    assert oracle.by_entropy_in_turn(0).tolist() == [0, 3, 1, 2]


def test_the_stricter_discard_rules():
    rng = np.random.default_rng(0)
    labels = rng.integers(2, size=300)
    present = rng.random((300, 250)) < rng.uniform(0.05, 0.4, (2, 250))[labels]
    oracle, columns = Oracle(sparse.csr_array(present, dtype="f4"), labels, 2), np.arange(250)
    gains = np.array([mutual_info_score(labels, column) for column in present.T])
    shares = labels @ present / present.sum(axis=0)
    expected = {
        "halfway": abs(shares - 0.5) >= 0.25,
        "information-gain": gains >= np.sort(gains)[-200:].mean(),
    }
    for rule, kept in expected.items():
        assert oracle.associations(columns, 0, rule).columns.tolist() == columns[kept].tolist()


def test_information_gain_is_mutual_information():
    rng = np.random.default_rng(0)
    counts, labels = rng.poisson(0.6, (200, 25)), rng.integers(3, size=200)
    gains = np.array([mutual_info_score(labels, column > 0) for column in counts.T])
    ranked = Oracle(sparse.csr_array(counts), labels, 3).by_information_gain()
    assert ranked.tolist() == np.argsort(-gains).tolist()


def test_associations_discard_what_predicts_nothing():
    found = Oracle(COUNTS, LABELS, 2).associations(np.array([4, 2, 1, 0]), lift=1.2)
    assert found.columns.tolist() == [1, 0]
    assert found.classes.tolist() == [[False, True], [True, False]]


def test_associations_with_several_classes():
    labels = np.array([0, 0, 0, 1, 1, 2, 2, 3])
    counts = sparse.csr_array(np.array([[1, 1, 1, 1, 1, 1, 0, 0], [1, 1, 1, 1, 1, 1, 1, 0]]).T)
    found = Oracle(counts, labels, 4).associations(np.arange(2), lift=1.2)
    assert found.classes.tolist() == [[True, True, False, False]]  # the second has three of four


@pytest.mark.parametrize(("weighting", "share"), [("presence", 1 / 3), ("count", 1 / 6)])
def test_oracle_distributions(weighting, share):
    found = Oracle(COUNTS, LABELS, 2, weighting).distributions(np.array([1, 4]))
    np.testing.assert_allclose(found, [[share, 1 - share], [0.5, 0.5]])


def test_votes_and_voted_distributions():
    np.testing.assert_allclose(WORDS.soft_labels(COUNTS)[:, 0], [1, 0.5, 0, 0, 0.5])
    np.testing.assert_allclose(voted(WORDS, COUNTS), [[0.75, 0.25], [1 / 6, 5 / 6]])


def test_schapire_distributions():
    words = Associations(np.arange(3), np.array([[1, 0, 0], [1, 1, 0], [1, 1, 1]], bool))
    expected = [[0.9, 0.05, 0.05], [0.45, 0.45, 0.1], [1 / 3] * 3]
    np.testing.assert_allclose(schapire(words), expected)


def test_a_class_with_too_few_documents_gives_them_all():
    rows = Oracle(COUNTS, LABELS, 2).sample_by_class(3, np.random.default_rng(0))
    assert sorted(rows) == [0, 1, 2, 3, 4]


def test_candidates_without_labels():
    assert frequency_candidates(COUNTS).tolist() == [2, 1, 0, 3]
    topics = np.array([[0.5, 0.3, 0.15, 0.05], [0.4, 0.1, 0.2, 0.3]])
    assert round_robin(topics).tolist() == [0, 1, 3, 2]


def test_lda_is_seeded_and_finds_each_topics_main_word(tmp_path, monkeypatch):
    rates = np.kron(np.eye(2), [[6, 1, 1, 1]])
    counts = sparse.csr_array(
        np.random.default_rng(0).poisson(rates[np.arange(200) % 2]), dtype="f4"
    )
    first = lda_candidates(counts, topics=2)
    monkeypatch.setenv("GEFL_CACHE", str(tmp_path))
    assert set(first[:2]) == {0, 4} and np.array_equal(first, lda_candidates(counts, topics=2))


def test_words_are_drawn_in_proportion_to_their_occurrences():
    counts, rng = sparse.csr_array([[6.0, 1, 0, 1], [0, 2, 0, 0]]), np.random.default_rng(0)
    draws = np.array([sampled_by_frequency(counts, rng) for _ in range(3000)])
    assert (np.sort(draws) == [0, 1, 3]).all()
    np.testing.assert_allclose(np.bincount(draws[:, 0]) / 3000, [0.6, 0.3, 0, 0.1], atol=0.03)
