"""What a keyword matches. Training, prediction and the page's spans must all agree on it."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gefl.keywords.index import TextIndex
from gefl.keywords.patterns import Pattern, Patterns
from gefl.text.vocabulary import TextSettings

EVERYTHING = TextSettings(stop_list=False, numbers=True, min_length=1)


def patterns_of(keywords, language="english"):
    return Patterns([k if isinstance(k, Pattern) else Pattern(k) for k in keywords], language)


def matched(keywords, texts, language="english"):
    """The names of the keywords that count in each text."""
    patterns = patterns_of(keywords, language)
    vocabulary, counts = TextIndex(texts).count(EVERYTHING, patterns)
    assert np.array_equal(vocabulary.count(texts).toarray(), counts.toarray())
    names = [
        sorted(
            n
            for n, c in zip(vocabulary.terms, row, strict=True)
            for _ in range(int(c))
            if n in patterns.names
        )
        for row in counts.toarray()
    ]
    assert names == [sorted(name for *_, name in spans) for spans in patterns.spans(texts)]
    return names


@pytest.mark.parametrize(
    ("keyword", "yes", "no"),
    [
        ("refund*", "Refunded|refund|a refundable fee", "prefund|fund"),
        ("*rechnung*", "Handyrechnung|RECHNUNGEN", "rechnen"),
        ("wom*n", "women|woman", "womens"),
        ("환불*", "환불을 원해요", "환율"),
        ("*退款*", "我要退款了", "退 款|退货"),
        ("credit card*", "credit cardholder", "credit|cardholder"),
        ("not * good", "not very good", "not good|not, good"),
        ("refund", "refunds|Refunded!|refunding", "refuse|fund"),
        ("parcels", "parcel|the parcel's", "parcelforce"),
        ("delivery", "deliveries", "deliverance"),
        ("stop", "stopped|stopping", "stoop"),
        ("GPU", "GPUs", "gp"),
        ("buses", "bus", "busy"),
        ("animal", "animals", "animation|anime"),
        ("university", "universities", "universe|universal"),
        ("canned", "CANNED", "I can"),
        ("devolución", "devolucion|DEVOLUCIÓN|devolucio\u0301n", "devolver"),
        ("cafe", "Café|cafés", "caffe"),
        ("bán", "ban|BÁN", "bạn"),
        ("Überweisung", "uberweisung|Ueberweisung", "weisung"),
        ("arıza", "ARIZA|ariza|Arıza", "arzu"),
        ("İptal", "iptal|IPTAL|İPTAL", "ipta"),
        ("فاتورة", "فَاتُورَة|فاتـــورة|فاتوره", "فات"),
        ("إلغاء", "الغاء", "لغة"),
        ("שלום", "שָׁלוֹם", "שלם"),
        ("λογαριασμός", "ΛΟΓΑΡΙΑΣΜΟΣ", "λόγος"),
        ("счёт", "СЧЕТ", "свет"),
        ("мой", "МОЙ", "мои"),
        ("काम", "काम", "कम"),
        (Pattern("IT", True), "the IT desk|IT.", "it|It|ITS|BIT"),
        (Pattern("refund", True), "a refund", "refunds|Refund"),
        (Pattern("A*", True), "grade A*", "Apple|A *"),
        (Pattern("New York", True), "in New\nYork", "new york|New-York"),
        ("#like", "#Like it|so#like", "like|# like"),
        (".net", "use .NET|asp.net", "net income|sold. Net income"),
        ("50%", "50% off|50 %", "50|150%"),
        ("€", "5€|€ 5", "5 euros"),
        ("❤️", "I ❤️ it|❤", "I it"),
        ("⚠️", "⚠️careful", "careful"),
        ("👍", "ok👍🏽", "👎"),
        ("🇺🇸", "go 🇺🇸", "🇦🇺🇸🇪"),
        (":-)", "fine :-)", "fine: - )"),
        ("--force", "git --force", "force|air-force"),
        ("***", "what ***", "what"),
        ("c++", "C++|c++11", "c|c#"),
        ("c", "C, mostly", "c++|C#"),
        ("credit card", "Credit\ncards|credit-card", "credit. Card|credit, card|credit\n\ncard"),
        ("covid-19", "COVID 19|covid-19", "covid19|covid"),
        ("Washington, DC", "washington, dc|Washington DC", "Washington|DC|Washington. DC"),
        ("don't", "Don’t|dont", "don|do"),
        ("AT&T", "at&t", "at t"),
        ("足球比赛", "看足球比赛了", "足球。比赛|足球"),
        ("iPhone手机", "买iphone 手机", "iphone|手机"),
    ],
)
def test_what_a_keyword_matches(keyword, yes, no):
    yes, no = yes.split("|"), no.split("|")
    found = matched([keyword], yes + no)
    assert [text for text, names in zip(yes + no, found, strict=True) if names] == yes


@pytest.mark.parametrize(
    ("language", "keyword", "text"),
    [
        ("spanish", "devolución", "devoluciones"),
        ("german", "Rechnung", "Rechnungen"),
        ("russian", "посылка", "посылки"),
        ("french", "remboursé", "remboursées"),
        ("turkish", "arıza", "arızalar"),
        ("arabic", "كتاب", "الكتاب"),
    ],
)
def test_inflections_follow_the_language(language, keyword, text):
    assert matched([keyword], [text], language) != [[]]
    assert matched([keyword], [text], "none") == [[]]


@pytest.mark.parametrize(
    ("keywords", "text", "expected"),
    [
        (["good", "not good"], "not good", ["not good"]),
        (["good", "not good"], "good, then not good", ["good", "not good"]),
        (["b c", "a b c d", "c"], "a b c d", ["a b c d"]),
        (["new york", "york times"], "new york times", ["new york", "york times"]),
        (["like", "#like"], "#like", ["#like"]),
        (["满意", "不满意"], "很不满意", ["不满意"]),
        (["book", "booking"], "books bookings booking", ["book", "booking", "booking"]),
        (["pay*", "paypal", "paym*"], "paypal payment pays", ["pay*", "paym*", "paypal"]),
        (["apple", Pattern("Apple", True)], "Apple apple", ["Apple (exact)", "apple"]),
        (["Refund", "refund"], "refund", ["refund"]),
    ],
)
def test_the_longest_and_then_the_nearest_keyword_wins(keywords, text, expected):
    assert matched(keywords, [text]) == [expected]


def test_a_matched_word_is_not_counted_again_as_a_term():
    patterns = patterns_of(["refund", ".net", "credit card"])
    vocabulary, counts = TextIndex(["refunds refund .net net credit card"]).count(
        EVERYTHING, patterns
    )
    expected = {".net": 1, "card": 1, "credit": 1, "credit card": 1, "net": 1, "refund": 2}
    assert dict(zip(vocabulary.terms, counts.toarray()[0], strict=True)) == expected


def test_a_chinese_keyword_takes_the_n_grams_within_it():
    vocabulary, counts = TextIndex(["世界杯", "世界"]).count(EVERYTHING, patterns_of(["世界杯"]))
    assert {vocabulary.terms[column] for column in counts[[0]].indices} == {"世界杯", *"世界杯"}
    assert counts[1, vocabulary.columns["世界"]] == 1


def test_a_form_that_training_never_saw_is_matched():
    vocabulary, _ = TextIndex(["refund"]).count(EVERYTHING, patterns_of(["refund"]))
    assert pickle.loads(pickle.dumps(vocabulary)).count(["refunded"]).toarray().tolist() == [[1]]


def test_spans_are_in_the_text_as_it_was_written():
    text = "ﬁne… cafe\u0301s ❤️ Credit-Card"
    (spans,) = patterns_of(["café", "❤️", "credit card"]).spans([text])
    assert [text[start:end] for start, end, _ in spans] == ["cafe\u0301s", "❤️", "Credit-Card"]


bits = st.sampled_from(
    ["ab", "abs", "Ab", "cd", "é", "e", "足", "球", "#", "-", ".", "'", "*", " ", " ", "€"]
)
phrases = st.lists(bits, min_size=1, max_size=4).map("".join)
keyword_lists = st.lists(st.builds(Pattern, phrases, st.booleans()), max_size=5)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(bits, max_size=20).map("".join), min_size=1, max_size=8),
    keyword_lists,
    keyword_lists,
)
def test_changing_the_keywords_equals_counting_afresh(texts, first, second):
    index, keywords = TextIndex(texts), first[1:] + second
    index.count(EVERYTHING, patterns_of(first))
    reused, fresh = (i.count(EVERYTHING, patterns_of(keywords)) for i in (index, TextIndex(texts)))
    assert reused[0].terms == fresh[0].terms
    assert np.array_equal(reused[1].toarray(), fresh[1].toarray())
    matched(keywords, texts)
