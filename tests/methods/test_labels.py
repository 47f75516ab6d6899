"""The step in which labelled documents correct the keyword model, on generated texts."""

import csv
import io

import numpy as np
import openpyxl
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

from gefl import KeywordClassifier
from gefl.corpora.named import load_corpus
from gefl.experiments.config.files import BUNDLED
from gefl.methods.auto import fit
from gefl.methods.auto.labels import Chosen, how_chosen
from gefl.model.document_suggester import next_documents
from gefl.model.model_file import load_model, save_model
from gefl.model.training import train
from gefl.supervision.knowledge import indicators
from gefl.supervision.words import read_words, words_from_mapping

KEYWORDS = {name: [f"{name}a{letter}" for letter in "abcde"] for name in ("ant", "bee", "cow")}


@pytest.fixture(scope="module")
def task(planted):
    """A skewed task that the keywords get partly right, and new texts of the same kind."""
    (texts, labels), held_out = (planted((0.6, 0.3, 0.1), 900, 0.07, seed) for seed in (0, 1))
    return train(texts, words_from_mapping(KEYWORDS)), texts, labels, held_out


def accuracy(training, texts, labels):
    return np.mean(training.model.predict(texts).labels() == labels)


def labelled(labels, rows):
    return {int(row): str(labels[row]) for row in rows}


def test_random_labels_help_and_all_of_them_match_an_svm(task):
    keywords, texts, labels, held_out = task
    some, every = (keywords.with_labels(labelled(labels, range(n))) for n in (200, 900))
    assert accuracy(some, *held_out) > accuracy(keywords, *held_out) + 0.02
    tf_idf = TfidfVectorizer().fit(texts)
    svm = LinearSVC().fit(tf_idf.transform(texts), labels)
    assert accuracy(every, *held_out) > svm.score(tf_idf.transform(held_out[0]), held_out[1]) - 0.01


@pytest.mark.parametrize("picked", ["one class", "errors", "as many of each"])
def test_picked_labels_cost_nothing(task, picked):
    keywords, _, labels, held_out = task
    rows = {
        "one class": np.flatnonzero(labels == "cow")[:40],
        "errors": np.flatnonzero(keywords.predictions.labels() != labels)[:40],
        "as many of each": np.concatenate([np.flatnonzero(labels == c)[:40] for c in KEYWORDS]),
    }[picked]
    before, given = accuracy(keywords, *held_out), labelled(labels, rows)
    assert accuracy(keywords.with_labels(given), *held_out) > before - 0.01


def test_errors_would_do_harm_if_they_passed_for_a_sample(task):
    keywords, _, labels, held_out = task
    errors = labelled(labels, np.flatnonzero(keywords.predictions.labels() != labels)[:40])
    mistaken = keywords.with_labels(errors, sampled=errors)
    assert accuracy(mistaken, *held_out) < accuracy(keywords, *held_out) - 0.01


def test_how_labels_were_chosen_is_told_from_the_labels():
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 3000, p=[0.7, 0.2, 0.1])
    logits = 2 * np.eye(3)[truth] + rng.normal(size=(3000, 3))

    def judged(rows):
        return how_chosen(np.eye(3, dtype=bool)[truth[rows]], logits[rows], logits, False)

    draws = [judged(rng.permutation(3000)[:60]) for _ in range(200)]
    assert draws.count(Chosen.AS_A_SAMPLE) / 200 == pytest.approx(0.95, abs=0.04)
    assert judged(np.flatnonzero(logits.argmax(axis=1) != truth)[:30]) == Chosen.AS_ERRORS
    uneven = np.append(np.flatnonzero(truth == 2)[:20], np.flatnonzero(truth == 0)[:10])
    assert judged(uneven) == Chosen.BY_CLASS


@pytest.mark.parametrize("multi_label", [False, True])
def test_a_labelled_document_gets_its_label_back_from_the_saved_model(planted, multi_label):
    texts, labels = planted()
    wrong = next(name for name in KEYWORDS if name != labels[0])
    words = words_from_mapping(KEYWORDS)
    training = train([*texts, texts[0]], words, labels={0: wrong}, multi_label=multi_label)
    save_model(training.model, file := io.BytesIO())
    predicted = load_model(file).predict([*texts, texts[0]]).labels()
    assert predicted[0] == predicted[-1] == wrong
    assert predicted == training.predictions.labels()


def test_more_labels_do_not_fit_the_keyword_model_again(task, monkeypatch):
    keywords, texts, labels, _ = task
    given = labelled(labels, range(30))
    afresh = train(texts, words_from_mapping(KEYWORDS), labels=given).model.scorer.linear
    monkeypatch.delattr(fit, "fit_auto")
    again = keywords.with_labels({0: "cow"}).with_labels(dict(reversed(given.items())))
    assert np.array_equal(again.model.scorer.linear.weights, afresh.weights)


def test_a_sample_overrules_keywords_that_are_in_the_wrong_classes(planted):
    texts, labels = planted()
    swapped = train(texts, words_from_mapping(KEYWORDS | {"ant": ["beeaa"], "bee": ["antaa"]}))
    assert accuracy(swapped, texts, labels) < 0.4
    taught = swapped.with_labels(labelled(labels, range(60)), sampled=range(60))
    assert accuracy(taught, texts[60:], labels[60:]) > 0.95


def test_labels_teach_a_class_that_has_no_keywords(planted):
    texts, labels = planted(own=0.2)
    words = words_from_mapping({"ant": KEYWORDS["ant"], "bee": [], "cow": []})
    taught = train(texts, words, labels=labelled(labels, range(90)))
    assert accuracy(taught, texts[90:], labels[90:]) > 0.85


def test_the_choice_of_documents_is_the_greedy_one():
    rng = np.random.default_rng(0)
    points, doubt = rng.normal(size=(60, 4)), rng.random(60)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    cosines, chosen, candidates = points @ points.T, [0, 1], np.arange(2, 60)

    def coverage(rows):
        return doubt[candidates] @ cosines[np.ix_(candidates, rows)].max(axis=1).clip(0)

    for _ in range(8):
        gains = {row: coverage([*chosen, row]) - coverage(chosen) for row in candidates.tolist()}
        chosen.append(max(gains, key=lambda row: gains[row] * doubt[row] ** 0.5))
    assert next_documents(points, doubt, np.array([0, 1]), 8).tolist() == chosen[2:]


@pytest.mark.filterwarnings("ignore:In no document")
def test_asking_and_answering_in_python(task):
    _, texts, labels, held_out = task
    classifier = KeywordClassifier(KEYWORDS).fit(texts)
    before, asked = classifier.score(*held_out), []
    for _ in range(4):
        asked += (positions := classifier.suggest_documents(25)).tolist()
        classifier.add_labels(positions, labels[positions])
    assert len(set(asked)) == 100
    assert classifier.score(*held_out) > before + 0.02
    assert classifier.predict([texts[row] for row in asked]).tolist() == labels[asked].tolist()
    assert "_training" not in classifier.__getstate__()


def test_from_keywords_through_two_sheets_to_a_better_model(task, gefl, tmp_path, monkeypatch):
    _, texts, labels, held_out = task
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "d.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("body", "note"), *((text, "-") for text in texts)])
    (tmp_path / "w.yaml").write_text(str(KEYWORDS))
    given, truth = (
        ("d.csv", "--words", "w.yaml", "--text-column", "body"),
        dict(zip(texts, labels, strict=True)),
    )

    report = gefl("train", *given, "--out", "before.gefl").stdout
    assert "guesses until some documents are labelled" in report
    gefl(*report.splitlines()[-1].split()[1:], "--top", 80)
    header, *rows = csv.reader((tmp_path / "answers-1.csv").read_text("utf-8-sig").splitlines())
    assert (header[:3], {row[2] for row in rows}) == (["id", "text", "label"], {""})
    with (tmp_path / "answers-1.csv").open("w", newline="") as file:
        answers = [[*row[:2], truth[row[1]].upper(), *row[3:]] for row in rows]
        csv.writer(file, delimiter=";").writerows([header, *answers])

    first = "--labelled", "answers-1.csv"
    gefl("suggest", *given, "--documents", *first, "--top", 80, "--out", "next.xlsx")
    workbook = openpyxl.load_workbook("next.xlsx")
    for _, text, label, *_ in workbook.active.iter_rows(min_row=2):
        label.value = str(truth[text.value])
    workbook.save("next.xlsx")
    assert (
        "changed" in gefl("suggest", *given, "--documents", "--out", "next.xlsx", status=2).stderr
    )

    report = gefl("train", *given, *first, "--labelled", "next.xlsx", "--out", "after.gefl").stdout
    assert "900 documents (160 labelled)" in report
    before, after = (
        load_model(f"{name}.gefl").predict(held_out[0]) for name in ("before", "after")
    )
    assert np.mean(after.labels() == held_out[1]) > np.mean(before.labels() == held_out[1]) + 0.02


def test_a_sample_does_not_make_several_labels_scarce_on_a_hard_task(need_corpus, encoder):
    need_corpus("goemotions-multi")
    corpus = load_corpus("goemotions-multi")
    texts, labels = corpus.texts[:1500], corpus.labels[:1500]
    words = read_words(BUNDLED / "words/goemotions-multi.yaml")
    keywords = train(texts, words, encoder=encoder, multi_label=True)
    taught = keywords.with_labels(labelled(labels, range(100)), sampled=range(100))
    truth = indicators(labels[100:], keywords.model.classes)
    before, after = (
        f1_score(truth, each.predictions.chosen[100:], average="micro")
        for each in (keywords, taught)
    )
    assert after > before - 0.01


def test_errors_are_no_sample_even_where_they_are_most_of_the_documents(planted):
    texts, labels = planted(own=0.03, seed=2)
    keywords = train(texts, words_from_mapping(KEYWORDS))
    is_wrong = keywords.predictions.labels() != labels
    assert is_wrong.mean() > 0.5
    errors = labelled(labels, np.flatnonzero(is_wrong))
    cautious, trusting = (keywords.with_labels(errors, sampled) for sampled in ((), errors))
    assert accuracy(cautious, texts, labels) > accuracy(trusting, texts, labels) + 0.03
