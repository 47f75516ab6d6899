import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.supervision.editing.words_file import WordsFile
from gefl.supervision.words import Keyword
from gefl.support.errors import GeflError

LONG = "a: [" + ", ".join(f"word{n:02}" for n in range(12))


@pytest.fixture
def words_file(tmp_path):
    def make(content, name="words.yaml"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return WordsFile(tmp_path / name)

    return make


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("w.yaml", "# é\na:   [x,y]  # why\n\nb: [z]\n", "# é\na:   [x,y, new]  # why\n\nb: [z]\n"),
        ("w.yaml", "a: []\r\nb: [z]\r\n", "a: [new]\r\nb: [z]\r\n"),
        ("w.yaml", "\ufeffa: [x]\n", "\ufeffa: [x, new]\n"),
        ("w.yaml", "a:\n  - x # why\n# b\nb: z\n", "a:\n  - x # why\n  - new\n# b\nb: z\n"),
        ("w.yaml", "a:\n- word: x\n  strength: 2\n", "a:\n- word: x\n  strength: 2\n- new\n"),
        ("w.yaml", "a: {words: [x], share: 30%}\n", "a: {words: [x, new], share: 30%}\n"),
        ("w.yaml", "a: [x]\nb: [y]\na: [z]\n", "a: [x]\nb: [y]\na: [z, new]\n"),
        ("w.yaml", LONG + "]\n", LONG + ",\n    new]\n"),
        ("w.json", '{"a": ["x"]}\n', '{"a": ["x", "new"]}\n'),
        ("w.csv", "Class;Word;Note\na;x;why\n", "Class;Word;Note\na;x;why\na;new;\n"),
        ("w.tsv", "x\ta\ny\ta\n", "x\ta\ny\ta\nnew\ta\n"),
        ("w.txt", "x a\ny b\n", "x a\ny b\nnew a\n"),
    ],
)
def test_adding_a_word_changes_nothing_else_and_can_be_undone(words_file, name, before, after):
    assert words_file(before, name).with_word("new", "a").decode() == after
    assert words_file(after, name).without_word("new", "a").decode() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: # soon\nb: [y]", "a: [new] # soon\nb: [y]\n"),
        ("a: x, y\n", "a: [x, y, new]\n"),
        ("a:\n  not: [x]\nb: [y]\n", "a:\n  not: [x]\n  words: [new]\nb: [y]\n"),
    ],
)
def test_a_class_without_a_list_gets_one(words_file, before, after):
    assert words_file(before).with_word("new", "a").decode() == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: [x, y] # why\n", "a: [y] # why\n"),
        ("a: w, x, y\n", "a: w, y\n"),
        ("a:\n  - x # why\n  - y\n", "a:\n  # why\n  - y\n"),
        ("a: [y, # why,\n  x]\n", "a: [y, # why,\n  ]\n"),
    ],
)
def test_removing_a_word_keeps_comments(words_file, before, after):
    assert words_file(before).without_word("x", "a").decode() == after


@pytest.mark.parametrize("name", ["w.yaml", "w.json", "w.txt", "w.csv", "w.tsv"])
def test_a_new_file_takes_classes_and_words_and_gives_them_back(tmp_path, name):
    file = WordsFile(tmp_path / name)
    file.path.write_bytes(file.with_class("a"))
    file.path.write_bytes(file.with_class("b"))
    file.path.write_bytes(file.with_word("two words", "b"))
    assert file.read().keywords == (Keyword("two words", "b"),)
    file.path.write_bytes(file.without_word("two words", "b"))
    file.path.write_bytes(file.without_class("b"))
    assert file.read().classes == ("a",)
    file.path.write_bytes(file.without_class("a"))
    file.path.write_bytes(file.with_class("c"))
    assert file.read().classes == ("c",)


def test_a_file_in_an_older_encoding_keeps_its_words(words_file):
    file = words_file("a: [größe]\n".encode("utf-16"))
    assert file.with_word("中文", "a").decode("utf-8-sig") == "a: [größe, 中文]\n"


names = st.sampled_from(["no", "null", "1984", "c++", "2027-13-45", "<<", "---"]) | st.text(
    "ab ,:#-[]{}\"'\\*&!|>%@`~=，é中😀", min_size=1, max_size=6
).map(str.strip).filter(bool)


@settings(derandomize=True, database=None, deadline=None)
@given(word=names, label=names)
def test_any_word_and_class_name_is_read_back_as_typed(tmp_path_factory, word, label):
    file = WordsFile(tmp_path_factory.mktemp("words") / "words.yaml")
    file.path.write_bytes(file.with_class(label))
    file.path.write_bytes(file.with_word(word, label))
    assert file.read().keywords == (Keyword(word, label),)


@pytest.mark.parametrize(("content", "name"), [("a: &l [x]\nb: *l\n", "w.yaml"), ("x a\n", "w")])
def test_a_change_that_would_mean_something_else_is_refused(words_file, content, name):
    with pytest.raises(GeflError, match="nothing was saved"):
        words_file(content, name).with_word("two words", "a")
