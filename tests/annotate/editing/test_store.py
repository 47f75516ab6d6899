import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.annotate.editing.actions import (
    AddClasses,
    EditClass,
    LabelDocument,
    LabelWords,
    RemoveClass,
    RemoveLabel,
    RemoveWord,
    SettleLost,
    typed_names,
)
from gefl.annotate.editing.store import Store
from gefl.support.errors import GeflError

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "words.yaml"


@pytest.fixture
def store(path):
    (store := Store(path)).add_classes(["a", "b"])
    return store


def word(text, label="a"):
    return LabelWords(words=[text], label=label)


def document(*labels, key="key"):
    return LabelDocument(key=key, labels=labels)


def last_id(store):
    return store.read().history.last_action[0].id


def undo(store):
    store.retract(last_id(store))


def test_several_writers_lose_nothing(store, path):
    def write(name):
        own = Store(path)
        for number in range(10):
            own.record(word(f"{name}{number}"))

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "xyz"))
    saved = store.read()
    assert len(saved.words.keywords) == len(saved.history.changes) == 30


def test_an_editors_changes_are_built_on(store, path):
    store.record(word("one"))
    path.write_text("# mine\n" + path.read_text().replace("b: []", "b: [typed]"))
    store.record(word("two"))
    assert path.read_text() == "# mine\na: [one, two]\nb: [typed]\n"


def test_a_half_edited_file_is_left_alone(store, path):
    path.write_text("a: [one\n")
    with pytest.raises(GeflError, match="line 2"):
        store.record(word("two"))
    assert path.read_text() == "a: [one\n"


def test_undoing_takes_back_that_action_alone_and_once(store, path):
    store.record(word("one"))
    first = last_id(store)
    store.record(word("two"))
    store.retract(first)
    with pytest.raises(GeflError, match="already undone"):
        store.retract(first)
    assert path.read_text() == "a: [two]\nb: []\n"


def test_a_word_is_undone_though_an_editor_has_given_it_a_strength(store, path):
    store.record(word("one"))
    path.write_text("a: [{word: one, strength: 2}]\nb: []\n")
    undo(store)
    assert path.read_text() == "a: []\nb: []\n"


def test_undoing_a_class_leaves_it_if_an_editor_has_given_it_words(store, path):
    store.record(AddClasses(text="c"))
    path.write_text(typed := path.read_text().replace("c: []", "c: [mine]"))
    undo(store)
    assert path.read_text() == typed


def test_labels_follow_a_class_through_renaming_merging_and_removal(store):
    store.record(document("a"))
    store.record(LabelDocument(kind="audit", key="other", labels=["a", "b"]))
    store.record(EditClass(label="a", name="c"))
    assert store.read().history.labels == {"key": ("c",)}
    store.record(EditClass(label="c", name="b"))
    assert store.read().history.audit == {"other": ("b",)}
    store.record(RemoveClass(label="b"))
    store.record(AddClasses(text="b"))
    assert store.read().history.labels == {}


def test_a_long_list_is_merged_and_comes_back_in_its_order(store, path):
    many = [f"word{number}" for number in range(60)]
    path.write_text(f"a: []\nb: {', '.join(many)}\n")
    store.record(EditClass(label="b", name="a"))
    assert max(map(len, path.read_text().splitlines())) <= 100
    undo(store)
    assert [(k.word, k.label) for k in store.read().words.keywords] == [(w, "b") for w in many]


def test_a_merge_that_would_change_what_a_number_means_is_refused(store, path):
    path.write_text("a: {words: [x], share: 30%}\nb: [y]\nc: [z]\n")
    with pytest.raises(GeflError, match="would not hold"):
        store.record(EditClass(label="a", name="b"))


@pytest.mark.parametrize(
    ("edited", "label"),
    [
        ("new: [x, y, more]\nb: [z]\n", "new"),
        ("b: [z, x, y]\n", "b"),
        ("other: [unrelated]\nb: [z]\n", "a"),
        ("b: [z]\n", "a"),
    ],
)
def test_labels_follow_an_editor_only_where_the_words_went(store, path, edited, label):
    path.write_text("a: [x, y]\nb: [z]\n")
    store.record(document("a"))
    path.write_text(edited)
    assert Store(path).read().history.labels == {"key": (label,)}


def test_all_that_an_outdated_buffer_loses_is_put_back(store, path):
    outdated = path.read_text()
    store.record(AddClasses(text="c"))
    store.record(word("one", "c"))
    store.record(document("c"))
    store.record(EditClass(label="a", name="a", description="The first"))
    before = store.read().words
    path.write_text(outdated)
    assert [change.item for change in store.read().lost] == ["c", "one", "The first"]
    store.record(SettleLost(put_back=True))
    after = store.read()
    assert (after.words, after.history.labels, after.lost) == (before, {"key": ("c",)}, [])


def test_a_word_that_an_editor_moved_is_not_lost(store, path):
    store.record(word("one"))
    path.write_text("a: []\nb: [one]\n")
    assert store.read().lost == []


STARTS = {
    "w.yaml": (
        "language: spanish\n# why\na: [x, {word: Y, exact: true, strength: 2}]  # kept\n"
        "b:\n  description: >\n    Long\n    ago\n  words:\n    - y\n    - z\n"
        "c:\n  not: [x]\n  share: 10%\n"
    ),
    "w.json": '{"a": ["x"], "b": {"words": ["y"], "description": "Of y"}, "c": []}\n',
    "list.yaml": "- a\n- b\n- c\n",
    "w.csv": 'word,class,strength\nx,a,2\n"y, z",b,\n,c,\n',
}
classes, words = st.sampled_from("abcd"), st.sampled_from("xyzw")
actions = st.one_of(
    st.builds(AddClasses, text=st.sampled_from(["d", "a, d"])),
    st.builds(EditClass, label=classes, name=classes, description=st.sampled_from(["", "It: is"])),
    st.builds(RemoveClass, label=classes),
    st.builds(LabelWords, words=st.lists(words, min_size=1, max_size=2), label=classes),
    st.builds(RemoveWord, word=words, label=classes),
    st.builds(LabelDocument, key=words, labels=st.lists(classes, max_size=2)),
    st.builds(RemoveLabel, key=words),
)


@pytest.mark.parametrize("name", STARTS)
@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(st.lists(actions, min_size=3, max_size=8))
def test_any_actions_fit_the_file_and_are_undone_one_by_one(tmp_path_factory, name, actions):
    def meaning():
        saved = Store(path).read()
        assert not saved.lost
        said = saved.words
        described = {label: text.split() for label, text in said.descriptions.items()}
        return said.classes, {*said.keywords}, said.shares, described, saved.history.labels

    (path := tmp_path_factory.mktemp("words") / name).write_text(STARTS[name])
    store, earlier = Store(path), []
    for action in actions:
        before, steps = meaning(), len(store.read().history.changes)
        try:
            store.record(action)
        except GeflError as refusal:
            assert "does not fit" not in str(refusal) or len(before[0]) == 1
        earlier += [before] * (len(store.read().history.changes) > steps)
    for before in reversed(earlier):
        undo(store)
        assert meaning() == before
    assert path.read_text().count("#") == STARTS[name].count("#")


def test_words_files_that_differ_only_in_their_suffix_have_their_own_answers(tmp_path):
    stores = [Store(tmp_path / name) for name in ("w", "w.v1", "w.v2", "w.v1.yaml")]
    for number, store in enumerate(stores):
        store.add_classes(["a"])
        store.record(document("a", key=str(number)))
    assert [list(store.read().history.labels) for store in stores] == [["0"], ["1"], ["2"], ["3"]]


def test_version_1_answers_open_whole_and_are_left_as_they_were(path):
    old = Path(shutil.copy(FIXTURES / "answers-v1.ndjson", path.with_suffix(".answers.ndjson")))
    stored = [json.loads(line) for line in old.read_text().splitlines()]
    path.write_text("a: [one]\nb: []\n")
    Store(path).record(word("four"))
    *changes, _ = (history := Store(path).read().history).changes
    assert [change.model_dump(include=set(stored[0])) for change in changes] == stored
    assert (history.labels, history.skipped["word"]) == ({"9f2c": ("b",)}, {"two", "three"})
    assert old.read_bytes() == (FIXTURES / "answers-v1.ndjson").read_bytes()


def test_newer_answers_are_refused(store, path):
    answers = path.with_name("words.yaml.answers.ndjson")
    answers.write_text(answers.read_text().replace('"version":2', '"version":3'))
    with pytest.raises(GeflError, match="Upgrade"):
        store.read()


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("courier,  tracking number ,", ["courier", "tracking number"]),
        ("足球，篮球、足球", ["足球", "篮球"]),
        ('1,000, "Washington, DC"', ["1,000", "Washington, DC"]),
        ('12" vinyl', ['12" vinyl']),
    ],
)
def test_commas_set_typed_names_apart(typed, names):
    assert typed_names(typed) == names
