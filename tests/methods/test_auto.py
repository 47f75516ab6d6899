"""The default recipe's stages. test_training.py holds what every method must honour."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import sparse
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gefl.corpora.named import load_corpus
from gefl.experiments.cells.stress import sample as sample_of
from gefl.experiments.config.files import BUNDLED
from gefl.features import sample
from gefl.methods.auto.confidence import scale_for
from gefl.methods.auto.experts import discriminant, naive_bayes, naive_bayes_weights
from gefl.methods.auto.recipe import FULL_RECIPE, Recipe
from gefl.methods.auto.shares import offsets_for_shares
from gefl.model.explanation import explain, learned_words
from gefl.model.training import train
from gefl.render.training_report import training_alarms
from gefl.supervision.words import Keyword, read_words, words_from_mapping

CASES = Path(__file__).parent / "cases"
NAMES = {name: [f"{name}aa"] for name in ("ant", "bee", "cow")}


def fitted(texts, keywords, labels=None, method="auto", **switches):
    return train(
        texts, words_from_mapping(keywords), method, labels, recipe=Recipe(**switches)
    ).model


def several(number):
    return {
        name: [f"{name}a{letter}" for letter in "abcdefghijklmnopqrst"[:number]] for name in NAMES
    }


def accuracy(model, texts, labels):
    return np.mean(model.predict(texts).labels() == labels)


def test_it_is_the_default_and_beats_the_papers_model_on_planted_topics(planted, model):
    texts, labels = planted()
    assert model.method == "auto"
    assert accuracy(fitted(texts[:600], NAMES), texts[600:], labels[600:]) > 0.98
    assert accuracy(fitted(texts[:600], NAMES, method="ge-fl"), texts[600:], labels[600:]) < 0.95


def test_neither_the_order_of_the_rows_nor_copies_change_the_weights(planted):
    texts, _ = planted(own=0.2)
    one, other = (fitted(its, NAMES) for its in (texts, texts[::-1]))
    assert np.array_equal(one.scorer.linear.weights, other.scorer.linear.weights)
    copied = fitted(texts + 400 * texts[:1], NAMES)
    assert copied.predict(texts).probabilities == pytest.approx(one.predict(texts).probabilities)


def test_keywords_and_labels_beyond_the_sample_still_count(planted, monkeypatch):
    texts, labels = planted()
    monkeypatch.setattr(sample, "MAX_DOCUMENTS", 600)
    last = sample.distinct_rows(texts)[0][-1]
    wrong = next(name for name in NAMES if name != labels[last])
    model = fitted([*texts, "rarity"], NAMES | {"ant": ["antaa", "rarity"]}, {last: wrong})
    assert model.predict(["rarity", texts[last]]).labels() == ["ant", wrong]
    assert accuracy(model, texts, labels) > 0.95


def test_train_opens_with_doubts_about_the_whole_model(planted, gefl, tmp_path):
    def first_line(texts, keywords):
        (documents := tmp_path / "d.txt").write_text("\n".join(texts))
        (words := tmp_path / "w.yaml").write_text(str(keywords))
        result = gefl("train", documents, "--words", words, "--out", tmp_path / "m.gefl")
        return result.output.splitlines()[0]

    assert "labels may be right" in first_line(planted(own=0.03)[0], several(5))
    assert "'ant' takes 9" in first_line(planted((0.96, 0.02, 0.02))[0], several(20))
    assert first_line(planted()[0], several(5)).startswith("Trained")


def case(name):
    """Model-written documents, with the labels that they should get."""
    with (CASES / name / "docs.csv").open(newline="") as file:
        texts, wanted = zip(*list(csv.reader(file))[1:], strict=True)
    model = train(texts, read_words(CASES / name / "words.yaml")).model
    return texts, model.predict(texts).labels(), list(wanted)


def test_a_class_keeps_its_only_evidence():
    _, given, wanted = case("majority-wins")
    assert given == wanted


def test_copies_of_a_notice_change_no_other_label():
    _, given, wanted = case("duplicates")
    assert given[:30] == wanted[:30]


@pytest.mark.parametrize(
    ("name", "label"), [("rare-class", "account"), ("catch-all-too-large", "other")]
)
def test_a_small_corpus_does_not_swell_a_class(name, label):
    _, given, wanted = case(name)
    assert given.count(label) < wanted.count(label) + 10


def test_a_footer_with_a_keyword_is_ignored_in_training_and_afterwards(planted):
    texts, labels = planted()
    signed = [text + " Regards, the antaa team" * (row % 3 == 0) for row, text in enumerate(texts)]
    model = fitted(signed, NAMES)
    assert accuracy(model, signed, labels) > 0.98
    assert model.predict(["Regards, the antaa team"]).labels() == [""]


def test_a_repeated_passage_stays_if_it_is_a_classs_only_evidence(planted):
    texts, _ = planted()
    texts = [text + ". I want a refund." * (row % 5 == 0) for row, text in enumerate(texts)]
    assert fitted(texts, NAMES).boilerplate == ("I want a refund.",)
    assert fitted(texts, {"refund": ["refund"], "other": []}).boilerplate == ()


@pytest.mark.parametrize(
    ("own", "low", "high"), [(0.01, 0, 0.5), (0.07, 0.5, 0.85), (0.5, 0.85, 1)]
)
def test_the_confidence_follows_how_hard_the_task_is(planted, own, low, high):
    texts, labels = planted(own=own)
    model = fitted(texts, several(5))
    assert low < model.predict(texts).confidence.mean() < high
    assert low < accuracy(model, texts, labels) <= high


def test_a_scale_brings_the_mean_confidence_to_the_accuracy():
    logits = np.random.default_rng(0).normal(0, 5, (500, 4)).astype(np.float32)
    assert softmax(scale_for(logits, 0.6) * logits, 1).max(1).mean() == pytest.approx(
        0.6, abs=0.005
    )


@pytest.mark.parametrize("padding", [[], [""] * 200, ["the"] * 200])
def test_a_handful_of_documents_among_empty_ones(padding):
    texts = ["nasa rocket", "moon rocket", "moon nasa", "doctor pills", "sick pills", "sick doctor"]
    model = fitted(texts + padding, {"space": ["nasa"], "med": ["doctor"]})
    assert model.predict(["moon", "sick"]).labels() == ["space", "med"]


def test_identical_documents_leave_it_undecided():
    model = fitted(["nasa doctor"] * 200, {"space": ["nasa"], "med": ["doctor"]})
    assert model.predict(["nasa doctor"]).confidence == pytest.approx(0.5, abs=0.01)


def test_a_catch_all_may_be_most_of_the_corpus_only_if_its_share_is_estimated(planted):
    texts, labels = planted((0.04, 0.26, 0.7), 2000)
    # The small class shares a third of its own words with a theme of the catch-all.
    texts = [re.sub(r"bee(?=[h-j])", "ant", text) for text in texts]
    keywords, labels = {"ant": several(5)["ant"]}, np.where(labels == "ant", "ant", "other")
    assert accuracy(fitted(texts, keywords), texts, labels) > 0.97
    assert accuracy(fitted(texts, keywords, catch_all_share=False), texts, labels) < 0.9


def test_known_shares_are_met_by_the_labels(planted):
    texts, _ = planted()
    keywords = NAMES | {"ant": {"words": NAMES["ant"], "share": 0.2}}
    labels = fitted(texts, keywords).predict(texts).labels()
    assert labels.count("ant") / len(texts) == pytest.approx(0.2, abs=0.05)


def test_a_negative_word_overrules_the_topic_in_its_own_documents_only(planted):
    texts, labels = planted()
    has_word = np.array(["antab" in text for text in texts])
    model = fitted(texts, NAMES | {"ant": {"words": NAMES["ant"], "not": ["antab"]}})
    predicted = np.array(model.predict(texts).labels())
    assert np.mean(predicted[has_word] == "ant") < 0.1
    assert np.mean(predicted[~has_word] == labels[~has_word]) > 0.95


def test_a_stated_probability_is_met(planted):
    texts, _ = planted()
    model = fitted(texts, NAMES | {"bee": [*NAMES["bee"], {"word": "antab", "probability": 0.6}]})
    probabilities = model.predict([text for text in texts if "antab" in text]).probabilities
    assert probabilities[:, 1].mean() == pytest.approx(0.6, abs=0.1)


def test_a_conventional_probability_does_not_hold_a_keyword_down(planted):
    texts, _ = planted()
    stated = fitted(texts, NAMES | {"ant": [{"word": "antaa", "probability": 0.9}]})
    assert set(stated.predict([text for text in texts if "antaa" in text]).labels()) == {"ant"}


def test_explanations_name_the_planted_words_and_add_up(planted):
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
    weights = naive_bayes_weights(np.array([[3, 1], [1, 3]], np.float32), np.array([4, 4]), 0)
    assert np.exp(weights) == pytest.approx(np.array([[1.25, 0.75], [0.75, 1.25]]))


def test_smoothing_favours_no_class():
    weights = naive_bayes_weights(np.array([[90, 10], [0, 0]], np.float32), np.array([90, 10]), 1)
    assert weights == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("shares", [[0.7, 0.2, 0.1], [0.7, np.nan, np.nan], [0, 0.5, np.nan]])
def test_offsets_bring_the_mean_prediction_to_the_shares(shares):
    logits, shares = 3 * np.random.default_rng(0).normal(size=(500, 3)), np.array(shares)
    found = softmax(logits + offsets_for_shares(logits, shares, np.ones(500)), axis=1).mean(axis=0)
    assert found[~np.isnan(shares)] == pytest.approx(shares[~np.isnan(shares)], abs=0.005)


def test_the_discriminant_is_fishers():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(300, 5)) @ rng.normal(size=(5, 5))
    points -= points.mean(axis=0)
    labels = (points[:, 0] + rng.normal(size=300) > 1).astype(int)
    ours = discriminant(points, shrinkage=0, weight=1)(np.eye(2)[labels])
    fishers = LinearDiscriminantAnalysis(solver="lsqr").fit(points, labels)
    assert ours.embedding_weights @ [-1, 1] == pytest.approx(fishers.coef_[0], rel=1e-3)


def test_lines_that_differ_in_a_number_stay_apart_if_it_is_a_keyword_or_they_are_labelled():
    texts, given, wanted = case("status-codes")
    assert given == wanted
    model = fitted(texts, {name: [] for name in wanted}, dict(enumerate(wanted)))
    assert model.predict([text.replace("main", "spare") for text in texts]).labels() == wanted


@pytest.mark.parametrize("multi_label", [False, True])
def test_a_rare_class_against_the_rest_stays_rare(need_corpus, multi_label):
    need_corpus("banking77")
    texts = load_corpus("banking77").texts[:2000]
    words = words_from_mapping({"stolen": ["stolen", "lost", "mugged"]})
    flagged = train(texts, words, multi_label=multi_label).predictions.labels().count("stolen")
    assert 25 < flagged < 100


def test_a_few_labels_that_cover_little_leave_most_documents_without_one(need_corpus, encoder):
    need_corpus("stackoverflow")
    corpus = load_corpus("stackoverflow")
    keywords = yaml.safe_load((BUNDLED / "words" / "stackoverflow.yaml").read_text())
    words = words_from_mapping(dict([*keywords.items()][:3]))
    training = train(corpus.texts[:2000], words, encoder=encoder, multi_label=True)
    # The three classes have 15% of the documents.
    assert training.predictions.chosen.any(axis=1).mean() < 1 / 3


def test_a_catch_all_with_nothing_to_catch_stays_small(tickets, keywords, encoder):
    training = train(tickets[0], words_from_mapping(keywords | {"other": []}), encoder=encoder)
    assert training.predictions.labels().count("other") < 30


@pytest.mark.parametrize("unlisted", ["sports", "technology"])
def test_sparse_keywords_leave_a_catch_all_about_its_own_documents(need_corpus, encoder, unlisted):
    need_corpus("ag-news")
    corpus = sample_of(load_corpus("ag-news"), 2000, np.random.default_rng(0))
    keywords = yaml.safe_load((BUNDLED / "words" / "ag-more-keywords.yaml").read_text())
    del keywords[unlisted]
    training = train(corpus.texts, words_from_mapping(keywords | {"other": []}), encoder=encoder)
    # A quarter of the documents belong to it, and four fifths have no keyword.
    assert 0.15 < np.mean(training.predictions.labels() == np.array("other")) < 0.45


def test_a_keyword_of_two_documents_changes_few_labels(need_corpus, encoder):
    need_corpus("tweet-emotion")
    texts = load_corpus("tweet-emotion").texts[:2000]
    words = read_words(BUNDLED / "words" / "tweet-emotion.yaml")
    before = np.array(train(texts, words, encoder=encoder).predictions.labels())
    changes = []
    for word in "delete", "wrapped", "bday":
        label = next(x for x, text in zip(before, texts, strict=True) if word in text.lower())
        more = replace(words, keywords=(*words.keywords, Keyword(word, str(label))))
        changes.append(np.sum(train(texts, more, encoder=encoder).predictions.labels() != before))
    assert np.mean(changes) < 50


def test_a_class_whose_name_is_in_no_document_keeps_its_size(tickets, keywords, encoder):
    training = train(tickets[0], words_from_mapping({c: [] for c in keywords}), encoder=encoder)
    assert training.predicted_shares == pytest.approx(0.25, abs=0.08)


def test_a_class_that_is_not_there_stays_small(need_corpus, encoder):
    need_corpus("ag-news")
    texts = load_corpus("ag-news", ["politics", "business", "technology"]).texts[:2500]
    words = read_words(BUNDLED / "words" / "ag-keywords.yaml")
    held, free = (
        train(texts, words, encoder=encoder, recipe=Recipe(skew=x)) for x in (True, False)
    )
    assert held.predicted_shares[2] <= 0.05 < free.predicted_shares[2]


@pytest.mark.parametrize(
    ("stage", "task"),
    [
        ("latent_start", "trec"),
        ("names", "trec"),
        ("self_training", "sst2"),
        ("votes", "trec"),
        ("discriminant", "banking77"),
        ("neighbours", "tweet-emotion"),
    ],
)
def test_a_stage_earns_its_place_on_a_real_task(need_corpus, encoder, stage, task):
    need_corpus(task)
    corpus, words = load_corpus(task), read_words(BUNDLED / "words" / f"{task}.yaml")
    texts, labels = corpus.texts[:2000], np.array(corpus.labels[:2000])
    full, less = (
        accuracy(train(texts, words, encoder=encoder, recipe=recipe).model, texts, labels)
        for recipe in (FULL_RECIPE, Recipe(**{stage: False}))
    )
    assert full > less + 0.005


def test_leaving_one_out_is_learning_from_the_other_documents():
    rng = np.random.default_rng(0)
    words = sparse.random_array((400, 3000), density=0.002, rng=rng, format="csr", dtype=np.float32)
    soft_labels = softmax(3 * rng.normal(size=(400, 3)), axis=1).astype(np.float32)
    plain, left_out = (naive_bayes(words, 1, leave_one_out) for leave_one_out in (False, True))
    others = soft_labels * (np.arange(400) > 0)[:, None]
    wanted = plain(others).logits[0]
    assert left_out(soft_labels).logits[0] == pytest.approx(wanted, abs=0.02)
    assert plain(soft_labels).logits[0] != pytest.approx(wanted, abs=0.02)


@pytest.mark.parametrize("size", [60, 1500])
def test_noise_gets_a_warning_and_no_confidence(planted, size):
    texts, _ = planted(size=size, own=0)
    for row in range(size // 20):
        texts[row] += f" {[*NAMES][row % 3]}aa"
    training = train(texts, words_from_mapping(NAMES))
    assert "labels may be right" in next(training_alarms(training))
    assert training.predictions.confidence.mean() < 0.6
