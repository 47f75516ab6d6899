"""The default recipe's stages. test_training.py holds what every method must honour."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gefl.methods.auto import fit, sampling
from gefl.methods.auto.class_prior import class_prior
from gefl.methods.auto.discriminant import Discriminant
from gefl.methods.auto.latent import LatentSpace
from gefl.methods.auto.naive_bayes import word_weights
from gefl.methods.auto.recipe import STAGES, Recipe
from gefl.methods.auto.shares import catch_all_share, offsets_for_shares
from gefl.model.explanation import explain, learned_words
from gefl.model.training import count_texts, train
from gefl.supervision.knowledge import gather_knowledge
from gefl.supervision.words import words_from_mapping

NAMES = {name: [f"{name}aa"] for name in ("ant", "bee", "cow")}


def planted(shares=(1 / 3, 1 / 3, 1 / 3), size=900):
    """Short texts, half of whose words come from their class's 200. Few hold a keyword."""
    rng, letters = np.random.default_rng(0), "abcdefghijklmnopqrst"
    endings = [first + second for first in letters[:10] for second in letters]
    labels = rng.choice(list(NAMES), size, p=shares)
    stems = np.where(rng.random((size, 24)) < 0.5, labels[:, None], "all")
    return list(map(" ".join, np.char.add(stems, rng.choice(endings, stems.shape)))), labels


def fitted(texts, keywords, labels=None, method="auto"):
    return train(texts, words_from_mapping(keywords), method, labels).model


def accuracy(model, texts, labels):
    return np.mean(model.predict(texts).labels() == labels)


def test_it_is_the_default_and_beats_the_papers_model_on_planted_topics(model):
    texts, labels = planted()
    assert model.method == "auto"
    assert accuracy(fitted(texts[:600], NAMES), texts[600:], labels[600:]) > 0.98
    assert accuracy(fitted(texts[:600], NAMES, method="ge-fl"), texts[600:], labels[600:]) < 0.95


def test_it_finds_skewed_shares():
    texts, labels = planted((0.8, 0.15, 0.05), 3000)
    assert accuracy(fitted(texts, NAMES), texts, labels) > 0.97


def test_the_same_input_gives_the_same_weights():
    one, other = (fitted(planted()[0], NAMES).scorer.linear for _ in range(2))
    assert np.array_equal(one.weights, other.weights)
    assert np.array_equal(one.intercept, other.intercept)


@pytest.mark.parametrize("stage", STAGES)
def test_each_switch_changes_the_model(tickets, keywords, stage):
    words = words_from_mapping({"billing": keywords["billing"], "faults": ["error"], "other": []})
    vocabulary, counts = count_texts(tickets[0], words)
    knowledge = gather_knowledge(words, vocabulary, {})
    full = fit.fit_auto(counts, vocabulary, knowledge).linear
    less = fit.fit_auto(counts, vocabulary, knowledge, Recipe(**{stage: False})).linear
    assert not np.array_equal(full.weights, less.weights)


def test_a_sample_keeps_rare_keywords_and_labelled_documents(monkeypatch):
    texts, labels = planted()
    texts[5] += " rarity"
    keywords = NAMES | {labels[5]: [*NAMES[labels[5]], "rarity"]}
    monkeypatch.setattr(sampling, "_SIZE", 200)
    training = train(texts, words_from_mapping(keywords), labels={7: labels[7]})
    rows = sampling.sample_rows(training.counts, training.knowledge)
    assert {5, 7} <= set(rows)
    assert len(rows) <= 200 + 3 * 20 + 2
    assert accuracy(training.model, texts, labels) > 0.98


@pytest.mark.parametrize("padding", [[], [""] * 200, ["the"] * 200])
def test_a_handful_of_documents_among_empty_ones(padding):
    texts = ["nasa rocket", "moon rocket", "moon nasa", "doctor pills", "sick pills", "sick doctor"]
    model = fitted(texts + padding, {"space": ["nasa"], "med": ["doctor"]})
    assert model.predict(["moon", "sick"]).labels() == ["space", "med"]


def test_identical_documents_leave_it_undecided():
    model = fitted(["nasa doctor"] * 200, {"space": ["nasa"], "med": ["doctor"]})
    assert model.predict(["nasa doctor"]).confidence == pytest.approx(0.5, abs=0.01)


def test_a_catch_all_may_be_most_of_the_corpus():
    texts, labels = planted((0.1, 0.45, 0.45), 2000)
    model = fitted(texts, {"ant": ["antaa", "antab", "antac"]})
    assert accuracy(model, texts, np.where(labels == "ant", "ant", "other")) > 0.97


def test_known_shares_are_met_by_the_labels():
    texts, _ = planted()
    keywords = NAMES | {"ant": {"words": NAMES["ant"], "share": 0.2}}
    labels = fitted(texts, keywords).predict(texts).labels()
    assert labels.count("ant") / len(texts) == pytest.approx(0.2, abs=0.05)


def test_labelled_documents_overrule_a_misleading_keyword():
    texts, labels = planted()
    swapped = NAMES | {"ant": NAMES["bee"], "bee": NAMES["ant"]}
    assert accuracy(fitted(texts, swapped), texts, labels) < 0.4
    assert accuracy(fitted(texts, swapped, dict(enumerate(labels[:60]))), texts, labels) > 0.95


def test_a_negative_word_overrules_the_topic_in_its_own_documents_only():
    texts, labels = planted()
    has_word = np.array(["antab" in text for text in texts])
    model = fitted(texts, NAMES | {"ant": {"words": NAMES["ant"], "not": ["antab"]}})
    predicted = np.array(model.predict(texts).labels())
    assert np.mean(predicted[has_word] == "ant") < 0.1
    assert np.mean(predicted[~has_word] == labels[~has_word]) > 0.95


def test_a_stated_probability_is_met():
    texts, _ = planted()
    model = fitted(texts, NAMES | {"bee": [*NAMES["bee"], {"word": "antab", "probability": 0.6}]})
    probabilities = model.predict([text for text in texts if "antab" in text]).probabilities
    assert probabilities[:, 1].mean() == pytest.approx(0.6, abs=0.1)


def test_a_conventional_probability_does_not_hold_a_keyword_down():
    texts, _ = planted()
    stated = fitted(texts, NAMES | {"ant": [{"word": "antaa", "probability": 0.9}]})
    assert set(stated.predict([text for text in texts if "antaa" in text]).labels()) == {"ant"}


def test_explanations_name_the_planted_words_and_add_up():
    texts, _ = planted()
    model = fitted(texts, NAMES)
    for name, evidence in learned_words(model).items():
        assert all(word.term.startswith(name) for word in evidence)
    (why,) = explain(model, texts[:1], top=100)
    best, second = np.sort(model.predict(texts[:1]).probabilities[0])[:-3:-1]
    total = why.bias + sum(word.weight for word in why.supporting + why.opposing)
    assert total == pytest.approx(np.log(best / second), abs=1e-4)


def test_word_weights_by_hand():
    # p(term | class) is (.75, .25) and (.25, .75), and p(term) is .5; the two are mixed evenly.
    weights = word_weights(np.array([[3, 1], [1, 3]], np.float32), pseudo_count=0)
    assert np.exp(weights) == pytest.approx(np.array([[1.25, 0.75], [0.75, 1.25]]))


def test_smoothing_favours_no_class():
    weights = word_weights(np.array([[90, 10], [0, 0]], np.float32), pseudo_count=1)
    assert weights == pytest.approx(0, abs=1e-6)


def test_the_prior_leans_further_only_where_the_keywords_agree():
    agreeing = np.eye(2)[[0] * 90 + [1] * 10]

    def lead(sizes, votes):
        return class_prior(np.array(sizes), votes) @ [1, -1]

    alone = lead([700, 300], 0 * agreeing)
    assert lead([700, 300], agreeing) > alone > np.log(7 / 3)
    assert lead([700, 300], agreeing[:, ::-1]) == alone
    assert lead([500, 500], agreeing) == 0


def test_for_two_classes_the_discriminant_points_where_fishers_does():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(300, 5)) @ rng.normal(size=(5, 5))
    labels = (points[:, 0] + rng.normal(size=300) > 0).astype(int)
    features, one_hot = sparse.csr_array(points, dtype=np.float32), np.eye(2)[labels]
    discriminant = Discriminant.of(features, LatentSpace.of(features, 5))
    ours = discriminant.fit(points.T @ one_hot, one_hot.sum(axis=0)).weights @ [-1, 1]
    (fishers,) = LinearDiscriminantAnalysis().fit(points, labels).coef_
    assert ours / np.linalg.norm(ours) == pytest.approx(fishers / np.linalg.norm(fishers), abs=1e-3)


@pytest.mark.parametrize("shares", [[0.7, 0.2, 0.1], [0.7, np.nan, np.nan], [0, 0.5, np.nan]])
def test_offsets_bring_the_mean_prediction_to_the_shares(shares):
    logits, shares = 3 * np.random.default_rng(0).normal(size=(500, 3)), np.array(shares)
    found = softmax(logits + offsets_for_shares(logits, shares), axis=1).mean(axis=0)
    assert found[~np.isnan(shares)] == pytest.approx(shares[~np.isnan(shares)], abs=0.005)


@pytest.mark.parametrize(
    ("share", "rate_inside", "rate_outside"), [(0.3, 0.6, 0.05), (0.9, 0.4, 0.01), (0, 1, 1)]
)
def test_the_catch_alls_share_is_where_keywords_run_out(share, rate_inside, rate_outside):
    margins, draws = np.random.default_rng(0).random((2, 5000))
    has_keyword = draws < np.where(margins < 1 - share, rate_inside, rate_outside)
    assert catch_all_share(margins, has_keyword) == pytest.approx(share, abs=0.01)
