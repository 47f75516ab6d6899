import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.annotate.editing.draft import Draft
from gefl.annotate.editing.words_file import WordsFile
from gefl.supervision.words import Keyword
from gefl.support.errors import GeflError

LONG = "a: [" + ", ".join(f"word{n:02}" for n in range(12))


def edited(file, edit, *arguments):
    """Save one edit, and return the file's text."""
    getattr(draft := Draft(file.read()), edit)(*arguments)
    file.path.write_bytes(file.edited(draft))
    return file.path.read_bytes().decode()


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
    assert edited(words_file(before, name), "add_keyword", Keyword("new", "a")) == after
    assert edited(words_file(after, name), "remove_keyword", Keyword("new", "a")) == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: # soon\nb: [y]", "a: [new] # soon\nb: [y]\n"),
        ("a: x, y\n", "a: [x, y, new]\n"),
        ("- a # why\n- b\n", "a: [new] # why\nb: []\n"),
        ("[a, b]\n", '{a: ["new"], b: []}\n'),
        ("a:\n  not: [x]\nb: [y]\n", "a:\n  not: [x]\n  words: [new]\nb: [y]\n"),
    ],
)
def test_a_class_without_a_list_gets_one(words_file, before, after):
    assert edited(words_file(before), "add_keyword", Keyword("new", "a")) == after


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
    assert edited(words_file(before), "remove_keyword", Keyword("x", "a")) == after


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("w.yaml", "a: [x] # why\n", "a:\n  description: Of x\n  words: [x] # why\n"),
        ("w.yaml", "a:\n- x\nb: y\n", "a:\n  description: Of x\n  words:\n  - x\nb: y\n"),
        ("w.yaml", "a:\n  description: |\n    Old\nb: y\n", "a:\n  description: Of x\nb: y\n"),
        ("w.json", '{"a": ["x"]}\n', '{"a": {"description": "Of x", "words": ["x"]}}\n'),
        ("w.csv", "word,class\nx,a\ny,a\n", "word,class,description\nx,a,Of x\ny,a\n"),
    ],
)
def test_a_description_finds_a_place(words_file, name, before, after):
    assert edited(words_file(before, name), "describe", "a", "Of x") == after


@pytest.mark.parametrize("name", ["w.yaml", "w.json", "w.txt", "w.csv", "w.tsv"])
def test_a_new_file_takes_classes_and_words_and_gives_them_back(tmp_path, name):
    file = WordsFile(tmp_path / name)
    edited(file, "add_class", "a")
    edited(file, "add_class", "b")
    edited(file, "add_keyword", Keyword("two words", "b"))
    assert file.read().keywords == (Keyword("two words", "b"),)
    edited(file, "remove_keyword", Keyword("two words", "b"))
    edited(file, "remove_class", "b")
    assert file.read().classes == ("a",)
    edited(file, "remove_class", "a")
    edited(file, "add_class", "c")
    assert file.read().classes == ("c",)


def test_a_file_in_an_older_encoding_keeps_its_words(words_file):
    file = words_file("a: [größe]\n".encode("utf-16"))
    assert edited(file, "add_keyword", Keyword("中文", "a")) == "\ufeffa: [größe, 中文]\n"


names = st.sampled_from(["no", "null", "1984", "c++", "2027-13-45", "<<", "---"]) | st.text(
    "ab ,:#-[]{}\"'\\*&!|>%@`~=，é中😀", min_size=1, max_size=6
).map(str.strip).filter(bool)


@settings(derandomize=True, database=None, deadline=None)
@given(word=names, label=names)
def test_any_word_and_class_name_is_read_back_as_typed(tmp_path_factory, word, label):
    file = WordsFile(tmp_path_factory.mktemp("words") / "words.yaml")
    edited(file, "add_class", label)
    edited(file, "add_keyword", Keyword(word, label))
    assert file.read().keywords == (Keyword(word, label),)


@pytest.mark.parametrize(("content", "name"), [("a: &l [x]\nb: *l\n", "w.yaml"), ("x a\n", "w")])
def test_a_change_that_would_mean_something_else_is_refused(words_file, content, name):
    with pytest.raises(GeflError, match="nothing was saved"):
        edited(words_file(content, name), "add_keyword", Keyword("two words", "a"))
