"""A model file whose header was edited gives a working model or a message."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.model.model_file import load_model
from gefl.support.errors import GeflError

with ZipFile(Path(__file__).parents[1] / "fixtures" / "model-v1.gefl") as archive:
    MEMBERS = {name: archive.read(name) for name in archive.namelist()}
HEADER = json.loads(MEMBERS["model.json"])

ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
JUNK = st.just({}) | st.dictionaries(st.sampled_from(list(HEADER)), ANYTHING, max_size=1)
OF_THE_RIGHT_TYPE = st.fixed_dictionaries(
    {},
    optional={
        "terms": st.lists(st.text(min_size=1, max_size=4), min_size=3, max_size=3, unique=True),
        "classes": st.permutations(HEADER["classes"]),
        "frequency": st.sampled_from(["count", "sublinear", "presence"]),
        "norm": st.sampled_from(["none", "l1", "l2"]),
    },
)


def test_any_header_gives_a_working_model_or_a_message(tmp_path):
    path, loaded = tmp_path / "m.gefl", []

    @settings(derandomize=True, max_examples=150, deadline=None, database=None)
    @given(OF_THE_RIGHT_TYPE, JUNK)
    def check(plausible, junk):
        header = json.dumps(HEADER | plausible | junk)
        with ZipFile(path, "w") as archive:
            for name, content in (MEMBERS | {"model.json": header}).items():
                archive.writestr(name, content)
        try:
            model = load_model(path)
        except GeflError as error:
            loaded.append(False)
            assert "m.gefl" in str(error)
        else:
            loaded.append(True)
            probabilities = model.predict(["apple apple car", "credit card", ""]).probabilities
            assert probabilities.sum(axis=1) == pytest.approx(1)

    check()
    assert 0.15 < sum(loaded) / len(loaded) < 1
