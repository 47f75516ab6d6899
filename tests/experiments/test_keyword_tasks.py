"""The stress cases, the measures, and the trainers that read a words file."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from gefl import experiments
from gefl.corpora.corpus import Corpus, LabelledText
from gefl.corpora.sources import EXAMPLES
from gefl.evaluation.confidence import confidence_metrics
from gefl.experiments.cells import stress
from gefl.experiments.cells.dataset import load_dataset
from gefl.experiments.cells.run import Run
from gefl.experiments.cells.split import split_dataset
from gefl.experiments.cells.stress import STRESSES
from gefl.experiments.config.experiment import load_experiment
from gefl.supervision.words import words_from_mapping
from gefl.support.errors import GeflError

CORPUS = Corpus("toy", [LabelledText(f"{c} {n}", c) for c in "abcde" for n in range(200)])
WORDS = words_from_mapping({c: [f"{c}{n}" for n in range(4)] for c in "abcde"})


def stressed(name):
    return STRESSES[name](CORPUS, WORDS, np.random.default_rng(0))


def test_skewed_and_small_corpora():
    sizes = Counter(stressed("skewed")[0].labels).values()
    assert (max(sizes), min(sizes)) == (200, 10)
    assert len(set(stressed("300-documents")[0].texts)) == 300


def test_fewer_and_wrong_keywords():
    assert sorted(keyword.label for keyword in stressed("one-keyword")[1].keywords) == [*"abcde"]
    is_wrong = [k.word[0] != k.label for k in stressed("wrong-keywords")[1].keywords]
    assert (sum(is_wrong), len(is_wrong)) == (2, 20)


def test_a_third_of_the_documents_have_no_listed_class():
    corpus, words = stressed("catch-all")
    assert words.wordless_classes == ["other"]
    assert corpus.labels.count("other") * 3 == len(corpus.labels)
    assert all((d.label == "other") != (d.text[0] in words.classes) for d in corpus.documents)


def test_messy_corpora():
    def signed(name):
        return [text.split()[-1] for text in stressed(name)[0].texts if "Regards" in text]

    assert len(signed("footer")) == 1000 and 250 < len(signed("footer-on-some")) < 350
    assert set(signed("footer")) < {keyword.word for keyword in WORDS.keywords}
    assert stressed("reversed")[0].texts == stressed("clean")[0].texts[::-1] == CORPUS.texts[::-1]
    for name, most in ("five-times", 5), ("auto-replies", 30), ("600-copies", 601):
        assert max(Counter(stressed(name)[0].texts).values()) == most
    assert sorted(Counter(stressed("rare-class")[0].labels).values()) == [8, *[200] * 4]
    assert len(stressed("absent-class")[0].classes) == 4


def test_only_the_real_documents_of_a_messy_corpus_are_scored(config, tmp_path, monkeypatch):
    foreign = Corpus("", [LabelledText(f"新闻 {n} {'parcel' * (n % 2)}", "") for n in range(100)])
    monkeypatch.setattr(stress, "load_corpus", lambda name: foreign)
    settings = {"words_file": str(EXAMPLES / "words.yaml"), "associations": "file", "sample": 300}
    path = config(trials=1, settings=settings | {"split": "none"}, methods=["keyword-matching"])
    cases = ["clean", "foreign-text", "600-copies", "absent-class"]
    rows = experiments.run(
        path, out=tmp_path, jobs=1, measure="messy", stress=cases, keep=["predictions"]
    )
    assert rows.accuracy[:3].nunique() == 1
    assert rows.confident_foreign[1] == 0.5 and rows.confident_foreign.count() == 1
    absent = experiments.load(tmp_path, "predictions").query("stress == 'absent-class'")
    (missing,) = {"account", "billing", "delivery", "faults"} - set(absent.label)
    assert rows.rarest_share[3] == pytest.approx(
        absent.predicted.str.contains(missing).mean(), abs=1e-6
    )


def test_several_labels_are_scored_as_scikit_learn_does(config, tmp_path, tickets):
    texts, labels = (np.array(column, object) for column in tickets)
    joined = ["|".join({a, b}) for a, b in zip(labels[:300], labels[:299:-1], strict=True)]
    table = {"text": [*(texts[:300] + " " + texts[:299:-1]), "hello"], "label": [*joined, ""]}
    pd.DataFrame(table).to_csv(tmp_path / "pairs.csv", index=False)
    path = config(
        trials=1,
        datasets={"pairs": {"documents": "pairs.csv", "words_file": str(EXAMPLES / "words.yaml")}},
        methods={
            "keyword-matching": {"associations": "file"},
            "svm": {"labelled": "all"},
            "gefl-train": {"sweep": {"multi_label": [False, True]}},
        },
    )
    rows = experiments.run(path, out=tmp_path, jobs=1, measure="multi-label", keep=["predictions"])
    matched = experiments.load(tmp_path, "predictions").query("method == 'keyword-matching'")
    true, given = (matched[column].str.get_dummies() for column in ("label", "predicted"))
    true, given = (table.drop(columns="", errors="ignore") for table in (true, given))
    for average in ("micro", "macro"):
        expected = f1_score(true, given, average=average)
        assert rows[f"{average}_f1"][0] == pytest.approx(expected, abs=1e-6)
    assert rows.micro_f1[1] > 0.9
    trained = experiments.load(tmp_path, "predictions").query("method == 'gefl-train'")
    has_several = trained.predicted.str.contains("|", regex=False).groupby(trained.multi_label)
    assert has_several.any().tolist() == [False, True]
    with pytest.raises(GeflError, match="Set measure: multi-label"):
        experiments.run(path, jobs=1)


@pytest.mark.parametrize(
    "words",
    [
        "billing: [invoice, refund]\ndelivery: [parcel, courier]\nother:",
        "billing: [invoice, charg*]\ndelivery: {words: [parcel], share: 0.25}\nother: [password]",
        "billing: [invoice]\ndelivery: {words: [parcel], not: [error]}\nother: [password]",
    ],
    ids=["catch-all", "share", "negative"],
)
def test_ge_fl_is_the_model_of_gefl_train(config, tmp_path, words):
    (tmp_path / "words.yaml").write_text(words)
    classes = {"billing": ["billing"], "delivery": ["delivery"], "other": ["account", "faults"]}
    methods = {
        "ge-fl": {"associations": "file", "reference": "schapire", "literal": False},
        "gefl-train": {"recipe": "ge-fl"},
    }
    settings = {"words_file": "words.yaml", "classes": classes, "split": "none"}
    path = config(trials=1, settings=settings, methods=methods, keep=["predictions"])
    experiments.run(path, out=tmp_path, jobs=1)
    ours, theirs = (rows for _, rows in experiments.load(tmp_path, "predictions").groupby("method"))
    assert ours.predicted.tolist() == theirs.predicted.tolist()
    np.testing.assert_allclose(ours.confidence, theirs.confidence, atol=0.01)


def test_confidence_metrics_by_hand():
    metrics = confidence_metrics(np.array([0.95, 0.95, 0.65, 0.55]), np.array([1, 0, 1, 1], bool))
    assert metrics == pytest.approx(
        {
            "calibration_error": (0.9 + 0.35 + 0.45) / 4,
            "accuracy_surest_25": 1 / 2,  # the first two are tied
            "accuracy_surest_50": 1 / 2,
            "accuracy_surest_75": 2 / 3,
            "surest_half_gain": 1 / 2 - 3 / 4,
        }
    )


def test_the_ablation_starts_from_the_saved_model(config, run):
    settings = {"words_file": str(EXAMPLES / "words.yaml"), "measure": "confidence"}
    methods = {
        "saved": {"trainer": "gefl-train", "recipe": "auto"},
        "whole": {"trainer": "auto-without"},
        "uncalibrated": {"trainer": "auto-without", "without": "calibration"},
    }
    rows = run(config(trials=1, settings=settings | {"stress": "catch-all"}, methods=methods))
    saved, whole, uncalibrated = rows["calibration_error"]
    assert saved == whole != uncalibrated
    assert rows["accuracy"].nunique() == 1


def test_one_class_against_the_rest_is_rare_and_scored_by_itself(config, tmp_path):
    corpus, words = stressed("one-against-rest")
    (name,) = words.classes
    assert corpus.classes == sorted([name, "other"]) and {k.label for k in words.keywords} == {name}
    assert 0.009 < corpus.labels.count(name) / len(corpus.labels) < 0.051

    settings = {"words_file": str(EXAMPLES / "words.yaml"), "associations": "file", "split": "none"}
    settings |= {"stress": "one-against-rest", "measure": "one-class"}
    views = [{"metric": "class_f1"}]
    path = config(trials=1, settings=settings, methods=["keyword-matching"], views=views)
    (row,) = experiments.run(path, out=tmp_path, jobs=1, keep=["predictions"]).itertuples()
    given = experiments.load(tmp_path, "predictions")
    true, flagged = given.label != "other", given.predicted != ""
    assert row.class_f1 == pytest.approx(f1_score(true, flagged), abs=1e-5)
    assert row.flagged_ratio == pytest.approx(flagged.sum() / true.sum(), abs=1e-5)


def test_an_empty_catch_all_has_no_document():
    corpus, words = stressed("empty-catch-all")
    assert words.wordless_classes == ["other"] and corpus == CORPUS


def test_labels_can_be_of_one_class_or_be_corrected_errors(config):
    settings = {"words_file": str(EXAMPLES / "words.yaml"), "associations": "file", "split": "none"}
    methods = {
        "ge-fl": None,
        "some": {
            "trainer": "ge-fl",
            "labelled": 9,
            "sweep": {"labelled_from": ["one-class", "errors"]},
        },
    }
    cells = load_experiment(config(trials=1, settings=settings, methods=methods)).cells
    split = split_dataset(load_dataset(cells[0].data, Path()), cells[0])
    first, one_class, errors = (Run(split, cell) for cell in cells)
    assert np.unique_counts(one_class.task.labelled.labels).counts.tolist() == [9]
    rows, labels = errors.task.labelled
    assert len(rows) == 9 and not first.trained.chosen[rows, labels].any()


def test_gefl_train_learns_only_from_the_words_that_its_row_names(config, run):
    settings = {"words_file": str(EXAMPLES / "words.yaml"), "frequency_threshold": 5}
    sweep = {"associations": ["file", "oracle"], "words": [1, 40]}
    methods = {"gefl-train": {"recipe": "ge-fl"}}
    rows = run(config(trials=1, settings=settings | {"sweep": sweep}, methods=methods))
    assert (rows.accuracy > 0.6).tolist() == [False, True, False, True]
    assert rows.accuracy[1] != rows.accuracy[3]
