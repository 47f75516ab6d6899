import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.annotate.editing.actions import (
    AddClasses,
    EditClass,
    LabelDocument,
    LabelWords,
    PutBack,
    RemoveClass,
    RemoveLabel,
    RemoveWord,
    typed_names,
)
from gefl.annotate.editing.answers_file import AnswersFile
from gefl.annotate.editing.changes import ClassAdded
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
    return store.read().history.last_action.id


def undo(store):
    store.undo(last_id(store))


def redo(store):
    store.redo(store.read().undone[-1].id)


def labels(store):
    return {key: answer.classes for key, answer in store.read().history.answers.items()}


def test_several_writers_lose_nothing(store, path):
    def write(name):
        own = Store(path)
        for number in range(10):
            own.record(word(f"{name}{number}"))

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "xyz"))
    saved = store.read()
    assert len(saved.words.keywords) == len(saved.history.entries) == 30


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


def test_a_tab_undoes_and_redoes_only_the_action_that_it_shows(store, path):
    store.record(word("one"))
    first = last_id(store)
    store.record(word("two"))
    with pytest.raises(GeflError, match="Another tab"):
        store.undo(first)
    second = store.undo(last_id(store)).id
    store.undo(first)
    with pytest.raises(GeflError, match="Another tab"):
        store.redo(second)
    Store(path).redo(first)
    assert path.read_text() == "a: [one]\nb: []\n"


def test_a_renaming_keeps_a_description_from_another_tab(store):
    store.record(EditClass(label="a", description="Written meanwhile"))
    store.record(EditClass(label="a", name="c"))
    assert store.read().words.descriptions == {"c": "Written meanwhile"}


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
    store.record(LabelDocument(source="audit", key="other", labels=["a", "b"]))
    store.record(EditClass(label="a", name="c"))
    assert labels(store) == {"key": ("c",), "other": ("c", "b")}
    store.record(EditClass(label="c", name="b"))
    assert labels(store) == {"key": ("b",), "other": ("b",)}
    store.record(RemoveClass(label="b"))
    store.record(AddClasses(text="b"))
    assert labels(store) == {}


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
        ("b: [z, x]\n", "a"),
        ("one: [x]\ntwo: [y]\nb: [z]\n", "a"),
        ("one: [x, y]\ntwo: [x, y]\nb: [z]\n", "a"),
    ],
)
def test_labels_follow_an_editor_only_where_the_words_went(store, path, edited, label):
    path.write_text("a: [x, y]\nb: [z]\n")
    store.record(document("a"))
    path.write_text(edited)
    assert labels(Store(path)) == {"key": (label,)}
    assert store.read().lost == [ClassAdded("a")] * (label == "a")


def test_reading_writes_nothing_so_an_editor_can_take_back_a_merge(store, path):
    path.write_text(original := "a: [x]\nb: [y]\n")
    store.record(document("a"))
    answers = path.with_name("words.yaml.answers.ndjson").read_bytes()
    path.write_text("b: [y, x]\n")
    assert labels(store) == {"key": ("b",)}
    assert path.with_name("words.yaml.answers.ndjson").read_bytes() == answers
    path.write_text(original)
    assert labels(store) == {"key": ("a",)}


def test_a_class_without_words_is_not_taken_for_another(store, path):
    outdated = path.read_text()
    store.record(AddClasses(text="c"))
    store.record(document("c"))
    path.write_text(outdated + "unrelated: []\n")
    assert (labels(store), store.read().lost) == ({"key": ("c",)}, [ClassAdded("c")])


LATER_WORK = {
    "a description": [EditClass(label="a", description="New")],
    "no description": [EditClass(label="a", description="")],
    "a moved word": [word("x", "b"), RemoveWord(word="x", label="a")],
    "a new class": [AddClasses(text="c"), word("one", "c"), document("c", key="new")],
    "a class split off": [AddClasses(text="c"), word("x", "c"), RemoveWord(word="x", label="a")],
    "a renaming": [EditClass(label="a", name="c")],
    "two renamings": [EditClass(label="a", name="c"), EditClass(label="c", name="d")],
    "a merge": [EditClass(label="a", name="b")],
    "a removal": [RemoveClass(label="a")],
}


def content(store):
    words = store.read().words
    return {*words.classes}, {*words.keywords}, words.descriptions, labels(store)


@pytest.mark.parametrize("work", LATER_WORK)
@pytest.mark.parametrize("puts_back", [True, False])
def test_all_that_an_outdated_copy_loses_is_offered_back(store, path, work, puts_back):
    path.write_text(outdated := "a:\n  description: Old\n  words: [x, w]\nb: [y]\n")
    store.record(document("a"))
    before = content(store)
    for action in LATER_WORK[work]:
        store.record(action)
    after = content(store)
    path.write_text(outdated)
    assert store.read().lost
    assert labels(store) == after[-1]
    if puts_back:
        store.record(PutBack())
        assert content(store) == after
    else:
        store.accept_words_file()
        assert (path.read_text(), labels(store)["key"]) == (outdated, before[-1]["key"])
    assert not Store(path).read().lost


def test_putting_back_keeps_what_the_editor_added(store, path):
    path.write_text("a: [x]\nb: [y]\n")
    store.record(EditClass(label="a", name="b"))
    path.write_text("a: [x, typed]\nb: [y]\n")
    store.record(PutBack())
    assert path.read_text() == "b: [y, x, typed]\n"


@pytest.mark.parametrize("action", [RemoveClass(label="a"), EditClass(label="a", name="b")])
def test_a_class_of_a_mallet_file_comes_back_in_its_place(tmp_path, action):
    (path := tmp_path / "w.txt").write_text(original := "# mine\nx a\nw a\ny b\n")
    (store := Store(path)).record(action)
    assert store.read().words.classes == ("b",)
    undo(store)
    assert path.read_text() == original


STARTS = {
    "w.yaml": (
        "language: spanish\n# why\na: [x, {word: Y, exact: true, strength: 2}]  # kept\n"
        "b:\n  description: >\n    Long\n    ago\n  words:\n    - y\n    - z\n"
        "c:\n  not: [x]\n  share: 10%\n"
    ),
    "w.json": '{"a": ["x"], "b": {"words": ["y"], "description": "Of y"}, "c": []}\n',
    "list.yaml": "- a\n- b\n- c\n",
    "w.tsv": "word\tclass\nx\ta\ny\tb\nz\tc\n",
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


MALLET = "x a\ny\tb\tc\nz c:0.8\nw c\n"


@pytest.mark.parametrize(
    ("name", "start"), [*STARTS.items(), ("w.txt", MALLET)], ids=[*STARTS, "txt"]
)
@settings(derandomize=True, database=None, deadline=None, max_examples=20)
@given(st.lists(actions, min_size=3, max_size=8))
def test_any_actions_are_undone_and_redone_one_by_one(tmp_path_factory, name, start, actions):
    def meaning():
        fresh = Store(path)
        assert not fresh.read().lost
        said = fresh.read().words
        described = {label: text.split() for label, text in said.descriptions.items()}
        order = sorted(said.classes) if start == MALLET else said.classes
        return order, {*said.keywords}, said.shares, described, labels(fresh)

    (path := tmp_path_factory.mktemp("words") / name).write_text(start)
    store = Store(path)
    meanings = [meaning()]
    for action in actions:
        try:
            store.record(action)
        except GeflError as refusal:
            may_not_fit = start == MALLET or len(meanings[-1][0]) == 1
            assert may_not_fit or "does not fit" not in str(refusal)
        if len(store.read().history.entries) == len(meanings):
            meanings.append(meaning())
    for before in meanings[-2::-1]:
        undo(store)
        assert meaning() == before
    assert path.read_text().count("#") == start.count("#")
    for after in meanings[1:]:
        redo(store)
        assert meaning() == after


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(actions, min_size=2, max_size=8), st.data())
def test_any_outdated_copy_moves_no_label_and_can_be_settled(tmp_path_factory, actions, data):
    (path := tmp_path_factory.mktemp("words") / "w.json").write_text(STARTS["w.json"])
    store, copies = Store(path), []
    for action in actions:
        copies.append(path.read_text())
        with suppress(GeflError):
            store.record(action)
    classes, keywords, _, given_labels = content(store)
    path.write_text(outdated := data.draw(st.sampled_from(copies)))
    assert labels(store) == given_labels
    if data.draw(st.booleans()):
        store.record(PutBack())
        assert classes <= content(store)[0]
        assert {keyword.word for keyword in keywords} <= {k.word for k in content(store)[1]}
    else:
        store.accept_words_file()
        assert path.read_text() == outdated
    assert not Store(path).read().lost


def test_words_files_that_differ_only_in_their_suffix_have_their_own_answers(tmp_path):
    stores = [Store(tmp_path / name) for name in ("w", "w.v1", "w.v2", "w.v1.yaml")]
    for number, store in enumerate(stores):
        store.add_classes(["a"])
        store.record(document("a", key=str(number)))
    assert [list(labels(store)) for store in stores] == [["0"], ["1"], ["2"], ["3"]]


def as_records(lines):
    """Each line's fields, without those that are null."""
    return [
        json.loads(x, object_hook=lambda o: {k: o[k] for k in o if o[k] is not None}) for x in lines
    ]


def test_version_2_answers_open_whole_and_can_be_undone_to_the_start(path):
    shutil.copy(FIXTURES / "words-v2.yaml", path)
    stored = (FIXTURES / "answers-v2.ndjson").read_bytes()
    path.with_name("words.yaml.answers.ndjson").write_bytes(stored)
    rewritten = AnswersFile.parse(stored, "sample").to_bytes()
    assert as_records(rewritten.splitlines()) == as_records(stored.splitlines())
    saved = (store := Store(path)).read()
    assert labels(store) == {"k1": ("first",), "k2": ("second",), "k3": (), "k5": ("second",)}
    assert (saved.history.answers["k5"].source, saved.lost) == ("audit", [])
    while store.read().history.last_action:
        undo(store)
    assert store.read().words.classes == ("a", "second", "c", "e")
    assert store.read().words.shares == {"e": 0.1}


def test_version_1_answers_open_whole_and_are_left_as_they_were(path):
    old = Path(shutil.copy(FIXTURES / "answers-v1.ndjson", path.with_suffix(".answers.ndjson")))
    path.write_text("a: [one]\nb: []\n")
    (store := Store(path)).record(word("four"))
    _, *copied, _ = path.with_name("words.yaml.answers.ndjson").read_text().splitlines()
    assert as_records(copied) == as_records(old.read_text().splitlines())
    assert labels(store) == {"9f2c": ("b",)}
    assert store.read().history.skipped_words == {"two", "three"}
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
