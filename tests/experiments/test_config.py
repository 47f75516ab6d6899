import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gefl.experiments.config.experiment import load_experiment
from gefl.experiments.config.files import BUNDLED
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
        (START + "settings: {features: suggested}", "shown: Field required"),
        ("datasets: [webkb]\nmethods: {em: {labelled: 9, classifier: logistic}}", "sharpened"),
        ("datasets: [webkb]\nmethods: {vote: {labelled: 9}}", "does not read labelled"),
        ("extends: tabel1", "Did you mean 'table1'"),
        ("extends: bad", "neither a file nor a bundled config"),
        ("extends: demo\nmethods: {ge-fl: {varience: 2}}", "line 2: methods.ge-fl.varience"),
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
        methods={"ge-fl": None, "logistic-on-votes": {"words": 7}},
    )

    def cells(*overrides):
        found = load_experiment(path, overrides).cells
        variances = [cell.parts["trainer"].values["variance"] for cell in found]
        return [
            (c.dataset, v, c.settings.words, c.varied)
            for c, v in zip(found, variances, strict=True)
        ]

    assert cells("methods=logistic-on-votes") == [("webkb", 3, 7, {}), ("med-space", 2, 7, {})]
    one = "datasets=[webkb]", "methods=[ge-fl]"
    assert cells(*one) == [("webkb", 3, n, {"words": n}) for n in (5, 10)]
    assert cells(*one, "words=10", "variance=1e-1") == [("webkb", 0.1, 10, {"words": 10})]
    assert len(cells(*one, "variance=[1,2,3]")) == 6
    assert cells(*one, "datasets.webkb.variance=9")[0][1] == 9
    with pytest.raises(GeflError, match=r"--set trail=1: unknown key\. Did you mean 'trials'"):
        cells("trail=1")


def test_a_config_extends_a_chain_of_others(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/first.yaml").write_text(
        "extends: boosting\ntrials: 2\nsettings: {sweep: {words: [5, 10]}}\n"
        "methods: {ge-fl: {variance: 3}, mine: {trainer: vote}}"
    )
    (path := tmp_path / "second.yaml").write_text(
        "extends: base/first.yaml\nsettings: {words: 7}\nmethods: [ge-fl, mine]"
    )
    experiment = load_experiment(path)
    cell = experiment.cells[0]
    found = {(c.method, c.settings.words, c.trial) for c in experiment.cells}
    assert found == {(method, 7, trial) for method in ("ge-fl", "mine") for trial in (0, 1)}
    assert cell.parts["trainer"].values["variance"] == 3
    assert cell.parts["reference"].part.name == "schapire"
    assert (tmp_path / cell.data.words_file).resolve() == BUNDLED / "words/ng20-recalled.yaml"
    # The curves that the inherited figure and claims speak of are gone.
    assert "boosting" not in repr(experiment.config.claims)
    assert all(view.x != "labelled" for view in experiment.config.views)


def test_mistakes_in_the_chain_are_named_in_their_own_file(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: b")
    for text, message in ("extends: a", "extends itself"), ("\ntrails: 2", "line 2: trails"):
        (tmp_path / "b.yaml").write_text(text)
        with pytest.raises(GeflError, match=f"b.yaml.*{message}"):
            load_experiment(tmp_path / "a.yaml")


def test_class_names_keep_their_spelling(tmp_path):
    def classes(text, *overrides):
        (path := tmp_path / "names.yaml").write_text(START + text)
        return load_experiment(path, overrides).cells[0].data.classes

    names = ("yes", "no", "01", "1.50", "null", "true")
    assert classes(f"settings: {{classes: [{', '.join(names)}]}}") == names
    assert classes("settings: {classes: {on: [01], off: [010]}}") == {
        "on": ("01",),
        "off": ("010",),
    }
    assert classes("", "classes=[yes, 01]") == ("yes", "01")
    assert classes("settings: {classes: null}") is None


SENSIBLE = {
    "variance": st.floats(0.1, 10),
    "words": st.integers(0, 50),
    "lift": st.floats(0, 2),
    "labelled": st.sampled_from([0, 5, "all"]),
    "reference": st.sampled_from(["voted", "oracle", "schapire"]),
    "trainer": st.sampled_from(["ge-fl", "vote", "em-from-words"]),
}
NAMES = st.sampled_from([*Config.model_fields, *SENSIBLE, "sweep", "vote", "webkb"])
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 50) | st.floats() | st.text(max_size=4) | NAMES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=6,
)


def test_any_config_gives_the_grid_that_it_says_or_is_refused_in_words(config):
    loaded = []

    @settings(
        max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
    )
    @given(
        shared=st.fixed_dictionaries({}, optional=SENSIBLE),
        lifts=st.lists(st.integers(1, 4), min_size=1, max_size=3, unique=True),
        junk=st.just({}) | st.dictionaries(NAMES, JUNK, max_size=1),
        is_forced=st.booleans(),
    )
    def check(shared, lifts, junk, is_forced):
        as_text = {
            key: yaml.safe_dump(value, default_flow_style=True) for key, value in junk.items()
        }
        overrides = [f"{key}={text}" for key, text in as_text.items() if is_forced]
        path = config(**{"settings": shared} | ({} if is_forced else junk))
        try:
            cells = load_experiment(path, [*overrides, f"lift={lifts}"]).cells
        except GeflError as error:
            loaded.append(False)
            assert junk or shared.get("words") == 0, error
            assert str(error).startswith((str(path), "--set", "plugins"))
        else:
            loaded.append(True)
            assert [cell.settings.lift for cell in cells if cell.trial == 0][: len(lifts)] == lifts
            assert junk or len(cells) == 2 * 2 * len(lifts)

    check()
    assert 0.15 < sum(loaded) / len(loaded) < 1
