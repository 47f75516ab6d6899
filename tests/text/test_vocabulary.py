import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

from gefl.text import stop_words, vocabulary
from gefl.text.tokens import normalise
from gefl.text.vocabulary import TextSettings, build_vocabulary

quick = settings(max_examples=40, deadline=None, derandomize=True)


def counted(text, keep=(), **options):
    terms, counts = build_vocabulary([text], TextSettings(**options), normalise(keep))
    return dict(zip(terms.terms, counts.toarray()[0], strict=True))


@pytest.mark.parametrize("min_documents", [1, 3])
def test_equals_scikit_learn_across_batches(monkeypatch, min_documents):
    monkeypatch.setattr(vocabulary, "_BATCH_CHARACTERS", 300)
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(list("aAbeinot  .,\n"), rng.integers(120))) for _ in range(80)]
    theirs = CountVectorizer(stop_words=stop_words.ENGLISH, min_df=min_documents)
    expected = theirs.fit_transform(texts).toarray()
    terms, counts = build_vocabulary(texts, TextSettings(min_documents=min_documents))
    assert terms.terms == theirs.get_feature_names_out().tolist()
    assert np.array_equal(counts.toarray(), expected)
    assert np.array_equal(terms.count(texts).toarray(), expected)


def test_keeps_two_letter_and_content_words():
    assert set(counted("The HP computer system, a 486")) == {"hp", "computer", "system"}


def test_keywords_survive_every_filter():
    keep = ["no", "1984", "C++", "COVID-19", "x"]
    found = counted("No, no: 1984 C++ covid-19 x rare", keep, min_documents=5)
    assert found == {"no": 2, "1984": 1, "c++": 1, "covid 19": 1, "x": 1}


def test_phrases_match_whole_words_and_may_overlap():
    found = counted("new york new york; renew york, new yorker", ["New York", "york new"])
    assert (found["new york"], found["york new"]) == (2, 2)


def test_scripts():
    assert set(counted("हिन्दी भाषा")) == {"हिन्दी", "भाषा"}
    assert counted("Stra\u00dfe STRASSE Cafe\u0301 caf\u00e9") == {"strasse": 2, "café": 2}
    assert set(counted("基金，股")) == {"基", "金", "基金", "股"}


@quick
@given(st.lists(st.text(max_size=30), max_size=5), st.text(min_size=1, max_size=8))
def test_any_keyword_is_found_in_a_text_that_has_it(texts, keyword):
    (term,) = normalise([keyword])
    terms, counts = build_vocabulary([*texts, f"see . {keyword}"], keep={term} - {""})
    assert counts.shape == (len(texts) + 1, len(terms))
    if term:
        assert counts[len(texts), terms.columns[term]] >= 1


def test_a_text_longer_than_a_batch_is_counted_in_pieces(monkeypatch):
    texts = ["short one", "", "alpha beta gamma " * 40, "last"]
    terms, whole = build_vocabulary(texts)
    monkeypatch.setattr(vocabulary, "_BATCH_CHARACTERS", 50)
    for counts in (build_vocabulary(texts)[1], terms.count(texts)):
        assert np.array_equal(counts.toarray(), whole.toarray())
