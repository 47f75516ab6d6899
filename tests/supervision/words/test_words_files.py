import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.supervision.words import Keyword, read_words, words_from_mapping
from gefl.support.errors import GeflError

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")

    def read(content, name="w.yaml"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_words(folder / name)

    return read


def pairs(words):
    return sorted((keyword.word, keyword.label) for keyword in words.keywords)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.yaml", "ice: [puck, café]\nfield: [bat, café]"),
        ("w.yaml", "ice:\n  - puck\n  - café\nfield: bat, café".encode("cp1252")),
        ("w.txt", "# mine\nice: [puck，café]\nfield: [bat, café]".encode("utf-16")),
        ("w.csv", "My words;\nClass;Keyword\nice;puck\nice;café\n\nfield;bat\nfield;café"),
        ("w.csv", "puck,ice\ncafé,ice\nbat,field\ncafé,field"),
        ("w.txt", "ice\tpuck\nice\tcafé\nfield\tbat\nfield\tcafé"),
        ("w.txt", "puck ice\nbat field\ncafé ice field\n"),
    ],
)
def test_formats_agree(read, name, content):
    expected = [("bat", "field"), ("café", "field"), ("café", "ice"), ("puck", "ice")]
    assert pairs(read(content, name)) == expected


def test_words_and_classes_keep_their_spelling(read):
    words = read("no: [no, on, 1984, 1.10, null, c++, covid-19, credit card]\n01: [x]")
    assert words.classes == ("no", "01")
    assert [keyword.word for keyword in words.keywords[:-1]] == [
        "no", "on", "1984", "1.10", "null", "c++", "covid-19", "credit card",
    ]  # fmt: skip


def test_a_class_listed_twice_keeps_both_lists(read, capsys):
    assert pairs(read("a: [x]\nb: [y]\na: [z]")) == [("x", "a"), ("y", "b"), ("z", "a")]
    assert "line 3: 'a' is listed again" in capsys.readouterr().err


def test_the_long_form(read):
    words = read(
        "a:\n  words: [{word: x, strength: 3}, {word: y, probability: 0.6}]\n"
        "  not: [z]\n  share: 20%\nother:\n"
    )
    assert words.keywords == (
        Keyword("x", "a", strength=3),
        Keyword("y", "a", probability=0.6),
        Keyword("z", "a", negative=True),
    )
    assert (words.shares, words.wordless_classes) == ({"a": 0.2}, ["other"])


def test_mallet_constraints_and_ranges(read):
    words = read("puck ice:0.9 field:0.1\nrink ice:0.8,1\n", "constraints")
    assert [(k.word, k.label, k.bounds or k.probability) for k in words.keywords] == [
        ("puck", "ice", 0.9),
        ("puck", "field", 0.1),
        ("rink", "ice", (0.8, 1)),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("w.yaml", "", "not a list of classes"),
        ("w.yaml", "a: [x\nb: [y]", "line 2: not valid YAML"),
        ("w.yaml", "a: [x]\nb: {wrods: [y]}", "line 2.*Did you mean 'words'"),
        ("w.yaml", "a: {words: [x], words: [y]}", "given twice"),
        ("w.yaml", "a: [[x]]", "expected a word"),
        ("w.yaml", "a: [{word: x, strength: -1}]", "not a strength"),
        ("w.yaml", "a: {share: 0.7}\nb: {share: 0.7}", "add up to 1.4"),
        ("w.yaml", "a: {share: nan}", "not between 0 and 1"),
        ("w.csv", "x,a\ny,A\nz,b", "'a' and 'A' look like one"),
        ("w.csv", "word,class\nx,a\ny,", "row 3: 'y' has no class"),
        ("w.csv", "a,x,y\nb,z,w", "'y' would not be used"),
        ("w.csv", "word,class,not\na,x,yes", "'yes' would not be used"),
        ("w.yaml", "a:\n- !urgent refund", "in quotes"),
        ("w.txt", "puck ice\nbat\n", "line 2: expected a word and its classes"),
        ("w.txt", "puck ice:0.2 field:0.2", "'puck' add up to 0.4"),
    ],
)
def test_errors_name_the_place_and_cause(read, name, content, message):
    with pytest.raises(GeflError, match=f"{name}.*{message}"):
        read(content, name)


word = st.text("abno019+-é基", min_size=1, max_size=5)


@seeded
@given(st.dictionaries(word, st.lists(word, unique=True), min_size=1))
def test_yaml_and_dicts_give_back_what_was_written(read, mapping):
    expected = sorted((w, label) for label, words in mapping.items() for w in words)
    assert pairs(read(yaml.safe_dump(mapping))) == pairs(words_from_mapping(mapping)) == expected


def test_a_cell_may_list_words_under_one_familiar_heading(read):
    words = read('team,keywords\nbilling,"invoice, 1,000"\ndelivery,parcel\n', "w.csv")
    assert pairs(words) == [("1,000", "billing"), ("invoice", "billing"), ("parcel", "delivery")]


@pytest.mark.parametrize(
    "content",
    [
        "billing: invoice, #refund, charged\nfaults: [error]",
        "delivery: #parcel, #courier\nfaults: [error]",
        "a: [x, #refund]\nb: [y]",
        "a: [é, #refund,\n  z]",
        "a:\n  - #refund\n  - x",
        "a:\n  - order #123",
        "a: [&more stuff]",
        "a: [*rechnung*]",
        "a: [*rechnung]",
        "a: [@support]",
        "a: [1,000]",
        "a: [re: hello]",
    ],
)
def test_what_yaml_would_lose_must_be_quoted(read, content):
    with pytest.raises(GeflError, match=r"line \d.*quotes"):
        read(content)


def test_comments_references_and_quoted_words_are_in_order(read, capsys):
    content = '#mine\na: &both ["#x", c#, y*] #first\nb: *both # the same\nc: [\n  #z\n]'
    assert pairs(read(content)) == [(w, c) for w in ("#x", "c#", "y*") for c in "ab"]
    assert "line 5: #z is a comment" in capsys.readouterr().err


def test_json_with_escaped_emoji(read):
    assert pairs(read(json.dumps({"pos": ["😀", "a, b"]}), "w.json")) == [
        ("a, b", "pos"),
        ("😀", "pos"),
    ]


def test_an_item_of_a_python_list_is_one_keyword():
    words = words_from_mapping({"a": ["Washington, DC"], "b": "x, y"})
    assert pairs(words) == [("Washington, DC", "a"), ("x", "b"), ("y", "b")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("billing,delivery\ninvoice,parcel\nrefund,courier", "invoice refund|parcel courier"),
        ("Our words;;\nbug;feature;other\ncrash;wish;\nerror;;", "crash error|wish|"),
        ("a,b,c\nx,y,z\nw,,x", "x w|y|z x"),
    ],
)
def test_a_column_of_words_for_each_class(read, capsys, content, expected):
    words = read(content, "w.csv")
    lists = [" ".join(k.word for k in words.keywords if k.label == name) for name in words.classes]
    assert "|".join(lists) == expected
    assert "a column of words for each class" in capsys.readouterr().err


@pytest.mark.parametrize("content", ["12 0.9 0.1", "puck 0.9 0.1", "12 0:0.9 1:0.1\n7 1", "3 1 0"])
def test_mallet_files_that_number_their_features_are_refused(read, content):
    with pytest.raises(GeflError, match="by number"):
        read(content, "w.txt")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.yaml", "language: German\na: {description: Bills, words: [{word: IT, exact: true}]}"),
        ("w.csv", "class,word,Exact,description,language\na,IT,yes,Bills,german"),
    ],
)
def test_descriptions_exact_words_and_a_language(read, name, content):
    words = read(content, name)
    assert (words.classes, words.descriptions, words.language) == (("a",), {"a": "Bills"}, "german")
    assert words.keywords == (Keyword("IT", "a", exact=True),)


def test_language_is_a_class_if_it_has_a_list(read):
    assert read("language: [german]\nmaths: [sum]").classes == ("language", "maths")
    with pytest.raises(GeflError, match="Did you mean 'german'"):
        read("language: germn\na: [x]")


@pytest.mark.parametrize("name", ["w.yaml", "w.txt"])
def test_a_list_of_class_names(read, name):
    assert read("- billing\n- lost parcels", name).classes == ("billing", "lost parcels")


def test_a_range_of_probabilities(read):
    assert read("a: [{word: x, probability: [0.6, 90%]}]").keywords[0].bounds == (0.6, 0.9)
    with pytest.raises(GeflError, match="not a range"):
        read("x a:0.9,0.6", "w.txt")


@pytest.mark.parametrize("title", ["", "My words\n"])
def test_decimal_commas_beside_semicolons(read, title):
    table = "word;class;probability\nparcel;delivery;0,8\nrefund;billing;0,9\n"
    assert read(title + table, "w.csv").keywords == (
        Keyword("parcel", "delivery", probability=0.8),
        Keyword("refund", "billing", probability=0.9),
    )


def test_tabs_may_part_mallets_fields_or_a_tables(read):
    mallet = read("puck\thockey\ngoal\thockey\tsoccer\nkick\tsoccer\n", "tabs.mallet.txt")
    assert pairs(mallet) == pairs(read("puck hockey\ngoal hockey soccer\nkick soccer\n", "w.txt"))
    table = read("word\tclass\tstrength\npuck\thockey\t2\n", "w.txt")
    assert table.keywords == (Keyword("puck", "hockey", strength=2),)
