"""A researcher's own parts, and the functions for notebooks."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gefl import experiments
from gefl.corpora.sources import EXAMPLES
from gefl.experiments import parts
from gefl.experiments.config.experiment import load_experiment
from gefl.support.errors import GeflError

DOCS = Path(__file__).parents[2] / "docs"
IMPORTS = "from gefl.experiments import *\n"
FIRST_KEYWORD = """
@trainer("first-keyword", "words")
def first_keyword(task: Task) -> Predictor:
    only = task.associations[:1]
    return lambda documents: only.soft_labels(documents.counts)
"""


@pytest.fixture
def with_plugin(config, tmp_path):
    def write(source, **keys):
        (tmp_path / "mine.py").write_text(IMPORTS + source)
        return config(plugins=["mine.py"], **keys)

    return write


def test_the_worked_example_gives_the_same_rows_in_any_process(run, tmp_path, monkeypatch):
    page = (DOCS / "plugins.md").read_text()
    (tmp_path / "mine.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    (path := tmp_path / "mine.yaml").write_text(
        re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)[0]
    )
    rows = run(path)
    monkeypatch.setenv("GEFL_CACHE", str(tmp_path / "other"))
    pd.testing.assert_frame_equal(run(path, "--jobs", 2), rows)
    means = rows.groupby(["method", "sharpness"], dropna=False).accuracy.mean()
    assert len(means) == 6 and means["ge-fl"].nunique() == 2 and (means > 0.4).all()


def test_a_plugin_can_ask_for_topics_and_texts(run, with_plugin):
    source = """
@feature_selector("in-first-texts")
def in_first_texts(pool, oracle):
    return [c for c in pool.lda_columns if pool.vocabulary.terms[c] in " ".join(pool.texts[:50])]
"""
    settings = {"features": "in-first-texts", "lda_topics": 8, "discard": "halfway", "words": 40}
    assert (run(with_plugin(source, settings=settings, methods=["ge-fl"])).accuracy > 0.6).all()


def test_an_edit_to_a_plugin_or_its_helper_is_run(run, with_plugin, tmp_path):
    def accuracy(words, cut):
        (tmp_path / "my_helper.py").write_text(f"WORDS = {words}")
        source = "from my_helper import WORDS\n" + FIRST_KEYWORD.replace(":1]", f":{cut}]")
        return run(with_plugin(source, methods=["first-keyword"])).accuracy.mean()

    assert accuracy(20, "1") < accuracy(20, "WORDS") > accuracy(2, "WORDS")


def test_a_trainer_from_a_notebook_is_never_recalled(config, monkeypatch):
    monkeypatch.setattr(parts, "_registered", list(parts._registered))
    words = 1

    @experiments.trainer("mine", "words")
    def mine(task):
        return lambda documents: task.associations[:words].soft_labels(documents.counts)

    before = experiments.run(config(methods=["mine"]), jobs=1)
    words = 20
    assert (experiments.run(config(methods=["mine"]), jobs=2).accuracy > before.accuracy).all()


def test_plugins_belong_to_their_config(with_plugin, config):
    assert load_experiment(with_plugin(FIRST_KEYWORD, methods=["first-keyword"])).cells
    with pytest.raises(GeflError, match="not a trainer's name"):
        load_experiment(config(methods=["first-keyword"]))


OWN_SETTINGS = """
from pydantic import Field
class Own(Settings):
    variance: str = "wide"
    depth: int = Field(3, gt=0)
@trainer("own", "words")
def own(task, settings: Own): ...
"""


def test_each_part_checks_its_own_settings(with_plugin):
    def load(**methods):
        return load_experiment(with_plugin(OWN_SETTINGS, trials=1, methods=methods)).cells

    own, built_in = load(own={"variance": "narrow"}, ge={"trainer": "ge-fl", "variance": 2})
    assert own.parts["trainer"].values == {"variance": "narrow", "depth": 3}
    assert built_in.parts["trainer"].values["variance"] == 2
    for methods, message in [
        ({"own": {"depth": 0}}, r"line \d+: methods.own.depth: .*greater than 0"),
        ({"own": {"dept": 1}}, "Did you mean 'depth'"),
        ({"vote": {"depth": 1}}, "does not read depth"),
        ({"ge-fl": {"variance": "narrow"}}, "variance: .*valid number"),
    ]:
        with pytest.raises(GeflError, match=message):
            load(**methods)


@pytest.mark.parametrize(
    ("source", "method", "message"),
    [
        ("def (", {}, "mine.py is not Python"),
        ("\nimport no_such_package", {}, "mine.py, line 3: ModuleNotFoundError"),
        ("trainer('vote', 'words')(lambda task: 0)", {}, "already a 'vote'"),
        ("trainer('x', 'word')", {}, "Did you mean 'words'"),
        ("trainer('x', 'words')(lambda task, settings: 0)", {}, "annotate `settings`"),
        ("trainer('x', 'words')(lambda t: lambda d: [1])", {"trainer": "x"}, "'x' .*shape .1,"),
        ("feature_selector('x')(lambda p, o: [1, 1])", {"features": "x"}, "distinct columns"),
        ("reference_estimator('x')(lambda w, p, o: 2 * w.classes)", {"reference": "x"}, "up to 1"),
    ],
)
def test_a_faulty_plugin_is_named(with_plugin, source, method, message):
    with pytest.raises(GeflError, match=message):
        experiments.run(with_plugin(source, methods={"ge-fl": method}), jobs=1)


def test_rows_are_typed_and_load_as_they_ran(config, tmp_path):
    methods = {"vote": None, "ge-fl": {"sweep": {"variance": [0.5, 2], "stop_list": [True]}}}
    rows = experiments.run(config(methods=methods), out=tmp_path, jobs=1, words=np.arange(5, 7))
    pd.testing.assert_frame_equal(experiments.load(tmp_path / "small"), rows)
    assert len(rows.query("variance > 1 and words == 6 and trial == 0 and converged")) == 1
    assert (rows.stop_list.dtype, rows.words_kept.dtype) == ("boolean", "Int64")
    assert rows.variance.isna().equals(rows.method == "vote")
    assert set(experiments.load(tmp_path).experiment) == {"small"}
    with pytest.raises(GeflError, match=r"keep: \[words\]"):
        experiments.load(tmp_path, "words")


def test_words_predictions_and_time_are_kept_on_request(tmp_path):
    config = {"extends": "demo", "methods": ["ge-fl"], "trials": 2}
    experiments.run(config, jobs=1)  # cached without them
    rows = experiments.run(config, out=tmp_path, jobs=1, keep=["words", "predictions", "time"])
    words, predictions = (experiments.load(tmp_path, name) for name in ("words", "predictions"))
    assert (rows.fit_seconds > 0).all()
    assert words.groupby("trial").word.nunique().tolist() == rows.words_kept.tolist()
    accuracy = (predictions.label == predictions.predicted).groupby(predictions.trial).mean()
    np.testing.assert_allclose(accuracy, rows.accuracy, atol=1e-6)
    tickets = pd.read_csv(EXAMPLES / "tickets.csv")
    assert tickets.label[predictions.document].tolist() == predictions.label.tolist()
