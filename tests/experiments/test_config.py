from contextlib import suppress

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gefl.experiments.cells.settings import Settings
from gefl.experiments.config.experiment import BUNDLED, load_experiment
from gefl.experiments.config.model import Config
from gefl.support.errors import GeflError

START = "datasets: [generated-tickets]\nmethods: [ge-fl]\n"


@pytest.mark.parametrize("path", sorted(BUNDLED.glob("*.yaml")), ids=lambda path: path.stem)
def test_bundled_configs_are_valid_and_found_by_name(path):
    assert load_experiment(type(path)(path.stem)).cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (START + "trails: 3", "line 3: trails: unknown key. Did you mean 'trials'"),
        (
            START + "settings:\n  sweep: {varience: [1]}",
            "line 4: settings.sweep.varience: .*'variance'",
        ),
        (START + "settings: {variance: -1}", "settings.variance: .* greater than 0, not -1"),
        (START + "settings: {sweep: {reference: [voted, shapire]}}", "reference.1: .*'schapire'"),
        (START + "settings: {sweep: {words: [5, 5]}}", "a value twice"),
        (START + "trials: 1\ntrials: 2", "line 4: the key 'trials' is there twice"),
        (START + "views: [{kind: figure, x: words}]", "views.0: there is no column 'words'"),
        (START + "claims: [{text: a, of: {method: gefl}, at_least: 0}]", "Did you mean 'ge-fl'"),
        (START + "claims: [{text: a, of: {}}]", "could never fail"),
        (START + "settings: {associations: file}", "Set words_file"),
        (START + "trials: 1000000000", "limit for one experiment"),
        (START + "title: " + "[" * 40 + "]" * 40, "levels of nesting"),
        (START + "title: " + "[" * 50_000, "nesting"),
        (START + "title: &a [*a]", "aliases count as copies"),
        (START + "title: !!python/name:os.system", "line 3"),
        ("datasets: [med-spaec]\nmethods: [ge-fl]", "Did you mean 'med-space'"),
        ("datasets: [webkb]\nmethods: [logistic]", "Set labelled"),
        ("datasets: [webkb]\nmethods: {'=1+1': {trainer: vote}}", "letters and digits"),
        ("datasets: [webkb]\nmethods: {vote: {variance: 2}}", "does not read variance"),
        ("datasets: [webkb]\nmethods: {mine: {measure: confidence}}", "sets no trainer"),
        ("datasets: {mine: {documents: no.csv}}\nmethods: [vote]", "no.csv is not there"),
        (START + "settings: {sweep: {words: [5]}}\nviews: [{where: {words: 6}}]", "no words '6'"),
        ("methods: [ge-fl]", "datasets: Field required"),
        ("", "dictionary"),
    ],
)
def test_mistakes_are_named(tmp_path, text, message):
    (path := tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(GeflError, match=f"bad.yaml.*{message}"):
        load_experiment(path)


def test_every_config_is_checked_before_any_runs(gefl, config, tmp_path):
    gefl("run", config(), config("bad", trails=1), "--out", tmp_path / "out", status=2)
    assert not (tmp_path / "out").exists()


def test_later_layers_win(config):
    path = config(
        trials=1,
        settings={"variance": 2, "sweep": {"words": [5, 10]}},
        datasets={"webkb": {"variance": 3}, "med-space": None},
        methods={"ge-fl": None, "vote": {"words": 7}},
    )

    def cells(*overrides):
        found = load_experiment(path, overrides).cells
        return [(c.dataset, c.settings.variance, c.settings.words, c.varied) for c in found]

    assert cells("methods=vote") == [("webkb", 3, 7, {}), ("med-space", 2, 7, {})]
    one = "datasets=[webkb]", "methods=[ge-fl]"
    assert cells(*one) == [("webkb", 3, n, {"words": n}) for n in (5, 10)]
    assert cells(*one, "words=10", "variance=1e-1") == [("webkb", 0.1, 10, {"words": 10})]
    assert len(cells(*one, "variance=[1,2,3]")) == 6
    assert cells(*one, "datasets.webkb.variance=9")[0][1] == 9
    with pytest.raises(GeflError, match=r"--set trail=1: unknown key\. Did you mean 'trials'"):
        cells("trail=1")


WORDS = st.sampled_from([*Config.model_fields, *Settings.model_fields, "sweep", "vote", "webkb"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 50) | st.floats() | st.text(max_size=4) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@settings(
    max_examples=150, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
@given(key=st.sampled_from(list(Config.model_fields)), value=VALUES, forced=WORDS, by=VALUES)
def test_any_config_loads_or_is_refused_in_words(config, key, value, forced, by):
    override = f"{forced}={yaml.safe_dump(by, default_flow_style=True)}"
    for path, overrides in ((config(**{key: value}), []), (config("plain"), [override])):
        with suppress(GeflError):
            assert load_experiment(path, overrides).cells
