import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gefl.supervision.editing.answers import WorkAnswer
from gefl.supervision.editing.store import Store
from gefl.support.errors import GeflError


@pytest.fixture
def path(tmp_path):
    Store(tmp_path / "words.yaml").add_classes(["a", "b"])
    return tmp_path / "words.yaml"


def word(text, label="a"):
    return WorkAnswer(kind="word", item=text, label=label)


def test_several_writers_lose_nothing(path):
    def write(name):
        store = Store(path)
        for number in range(10):
            store.record(word(f"{name}{number}"))

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, "xyz"))
    saved = Store(path).read()
    assert len(saved.words.keywords) == len(saved.answers) == 30


def test_an_editors_changes_are_built_on(path):
    store = Store(path)
    store.record(word("one"))
    path.write_text("# mine\n" + path.read_text().replace("b: []", "b: [typed]"))
    store.record(word("two"))
    assert path.read_text() == "# mine\na: [one, two]\nb: [typed]\n"


def test_a_half_edited_file_is_left_alone(path):
    path.write_text("a: [one\n")
    with pytest.raises(GeflError, match="line 2"):
        Store(path).record(word("two"))
    assert path.read_text() == "a: [one\n"


def test_undoing_takes_back_that_answer_alone_and_once(path):
    store = Store(path)
    store.record(first := word("one"))
    store.record(word("two"))
    store.retract(first.id)
    with pytest.raises(GeflError, match="already undone"):
        store.retract(first.id)
    assert path.read_text() == "a: [two]\nb: []\n"


def test_a_word_that_was_already_there_cannot_be_undone_away(path):
    path.write_text("a: [mine]\n")
    Store(path).record(word("mine"))
    assert Store(path).read().answers == []


def test_a_removed_word_comes_back_on_undo(path):
    path.write_text("a: [x, mine]\n")
    store = Store(path)
    store.record(removal := WorkAnswer(kind="removed word", item="mine", label="a"))
    assert path.read_text() == "a: [x]\n"
    store.retract(removal.id)
    assert path.read_text() == "a: [x, mine]\n"


def test_a_class_is_not_undone_with_its_words(path):
    store = Store(path)
    store.record(added := WorkAnswer(kind="class", item="c"))
    store.record(word("one", "c"))
    with pytest.raises(GeflError, match="has words"):
        store.retract(added.id)


def test_a_documents_label_is_not_silently_replaced(path):
    store = Store(path)
    store.record(WorkAnswer(kind="document", item="key", label="a"))
    with pytest.raises(GeflError, match="is labelled 'a'"):
        store.record(WorkAnswer(kind="document", item="key", label="b"))


def test_version_1_answers_open_whole(path):
    stored = (Path(__file__).parent / "fixtures/answers-v1.ndjson").read_text()
    path.with_suffix(".answers.ndjson").write_text(stored)
    answers = [answer.model_dump() for answer in Store(path).read().answers]
    assert answers == [json.loads(line) for line in stored.splitlines()]
