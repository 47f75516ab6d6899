"""Documents in other languages, and files that mix them. The texts are model-written."""

import io
from itertools import product

import numpy as np
import pytest

from gefl.encoder.choice import default_encoder_for
from gefl.encoder.runtime import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from gefl.model.model_file import load_model, save_model
from gefl.model.suggestions import Suggestions
from gefl.model.training import count_texts, train, train_on_counts
from gefl.model.word_suggester import WordSuggester
from gefl.supervision.words import words_from_mapping
from gefl.text.languages import survey_languages, taught_languages

SPANISH = {
    "billing": [
        "Me cobraron dos veces la misma factura",
        "Me han cobrado de más en el recibo del banco",
        "El importe de las facturas no es correcto",
        "Quiero que me devuelvan el dinero que pagué",
    ],
    "delivery": [
        "Mi paquete todavía no ha llegado a casa",
        "Los paquetes se perdieron durante el envío",
        "El mensajero dejó la caja en otra dirección",
        "La entrega del pedido lleva mucho retraso",
    ],
}
ENDINGS = [
    "y nadie me responde",
    "pero sigo esperando",
    "desde la semana pasada",
    "por segunda vez este año",
    "aunque ya les escribí ayer",
]
TEXTS = [f"{start} {end}" for starts in SPANISH.values() for start, end in product(starts, ENDINGS)]
TRUTH = np.repeat(list(SPANISH), 20)
WORDS = {"billing": ["cobrar", "factura"], "delivery": ["paquete", "entrega"]}


@pytest.fixture
def auto(encoder, monkeypatch):
    monkeypatch.delenv("GEFL_ENCODER")


@pytest.fixture
def mixed(tickets):
    return TEXTS + tickets[0][:160]


def test_a_survey_names_each_language_whatever_the_order(mixed):
    mix = survey_languages(mixed)
    assert mix == survey_languages(mixed[::-1] + mixed[:9])
    assert list(mix.shares) == ["english", "spanish"]
    assert mix.shares["spanish"] == pytest.approx(0.2, abs=0.02)
    assert str(survey_languages(TEXTS)) == "Spanish"
    assert str(survey_languages(["", "404", "A-17"])) == "English"


@pytest.mark.parametrize(("count", "name"), [(4, DEFAULT_ENCODER), (16, MULTILINGUAL_ENCODER)])
def test_enough_of_another_language_picks_the_multilingual_encoder(tickets, count, name):
    assert default_encoder_for(survey_languages(tickets[0][:200] + TEXTS[:count])) == name


@pytest.mark.parametrize(("language", "documents"), [({}, 10), ({"language": "none"}, 0)])
def test_keywords_match_the_inflections_of_the_documents_language(language, documents):
    training = train(TEXTS, words_from_mapping(WORDS | language))
    column = training.model.vocabulary.columns.get("cobrar")
    assert (0 if column is None else training.counts[:, [column]].sum()) == documents


def test_a_stored_model_keeps_its_language():
    save_model(train(TEXTS, words_from_mapping(WORDS)).model, file := io.BytesIO())
    assert load_model(file).predict(["cobramos", "paquetes"]).labels() == ["billing", "delivery"]


def test_a_named_language_picks_the_encoder(auto, tickets, keywords):
    training = train(tickets[0][:30], words_from_mapping(keywords | {"language": "dutch"}))
    assert (str(training.languages), training.model.encoder.name) == ("Dutch", MULTILINGUAL_ENCODER)


def test_suggestions_are_content_words_and_each_comes_in_one_form():
    words = {word.word: word.documents for word in Suggestions(count_texts(TEXTS, None)).words(99)}
    assert words.keys().isdisjoint(["que", "los", "pero", "desde"])
    assert [words[form] for form in ("factura", "facturas") if form in words] == [10]


def test_chinese_suggestions_are_words():
    texts = [
        a + b for a, b in product(["发票金额不对", "包裹还没有到"], ["", "，请退款", "，谢谢"])
    ] * 3
    words = {word.word for word in Suggestions(count_texts(texts, None)).words(99)}
    assert {"发票", "包裹"} <= words
    assert words.isdisjoint(["发票金", "票金", "裹还"])


def test_descriptions_count_in_another_language(auto):
    described = {"1": "Pagos, cargos y reembolsos", "2": "Transporte y reparto a domicilio"}
    words = words_from_mapping({name: {"description": text} for name, text in described.items()})
    labels = np.array(train(TEXTS, words).predictions.labels())
    assert np.mean((labels == "1") == (TRUTH == "billing")) > 0.85


def test_english_keywords_label_both_parts_of_a_mixed_file(auto, mixed, tickets, keywords):
    training = train(mixed, words_from_mapping(keywords))
    labels = np.array(training.predictions.labels())
    assert np.mean(labels[:40] == TRUTH) > 0.8
    assert np.mean(labels[40:] == tickets[1][:160]) > 0.85
    assert training.foreign == 0


@pytest.mark.parametrize("name", ["none", DEFAULT_ENCODER])
def test_a_language_that_cannot_be_read_gets_no_label_and_a_note(
    name, encoder, gefl, mixed, keywords, tmp_path
):
    docs, words, model = (tmp_path / file for file in ("d.txt", "w.yaml", "m.gefl"))
    docs.write_text("\n".join(" ".join(text.split()) for text in mixed), encoding="utf-8")
    words.write_text(str(keywords))
    report = gefl("train", docs, "--words", words, "--out", model, "--encoder", name).stdout
    predicted = gefl("predict", model, docs)
    labels = [line.split(",")[1] for line in predicted.stdout.splitlines()[1:]]
    assert not any(labels[:40])
    assert all(labels[40:])
    assert "English (80%) and Spanish (20%)" in report
    assert "40 documents are not in English" in report
    assert "40 documents are not in English" in predicted.stderr


def test_the_keywords_language_leads_even_where_it_is_the_rarer(tickets, keywords):
    texts = [f"{TEXTS[0]}, con un error", *TEXTS[1:], *tickets[0][:35]]
    training = train(texts, words_from_mapping(keywords))
    assert (training.model.words.language, training.model.languages) == ("english", ("english",))
    assert training.foreign == 40


def test_a_chance_match_in_a_rare_language_does_not_oust_the_main_one():
    languages = ["english"] * 1900 + ["spanish"] * 100
    assert "english" in taught_languages(languages, np.isin(np.arange(2000), [0, 1, 1999]))


def test_keywords_in_each_language_need_no_encoder(mixed, keywords):
    both = {name: words + WORDS.get(name, []) for name, words in keywords.items()}
    training = train(mixed, words_from_mapping(both))
    assert (training.model.languages, training.foreign) == (("english", "spanish"), 0)
    assert all(training.predictions.labels())


def test_an_emoji_that_was_answered_is_not_suggested_again():
    suggestions = Suggestions(count_texts(["so funny 😂", "parcel late"] * 9, None))
    assert "😂" in [word.word for word in suggestions.words(9)]
    assert "😂" not in [word.word for word in suggestions.words(9, answered=["😂"])]


def test_long_documents_are_not_judged_by_their_openings(encoder, tickets):
    names = {"account": "authorisation", "billing": "finances", "delivery": "logistics"}
    rng = np.random.default_rng(0)
    texts, labels = map(np.array, tickets)
    truth = np.repeat(sorted(names), 8)
    reports = [
        " ".join(
            [
                *rng.choice(texts[labels == rng.choice(truth)], 8),
                *rng.choice(texts[labels == name], 60),
            ]
        )
        for name in truth
    ]
    training = train(reports, words_from_mapping(list(names.values())), encoder=encoder)
    assert np.mean(training.predictions.labels() == np.repeat(list(names.values()), 8)) > 0.9


def test_a_named_language_decides_the_stop_words():
    counted = count_texts(TEXTS, None)

    def stop_words(**language):
        words = words_from_mapping(WORDS | language)
        return train_on_counts(counted, words, encoder="none").features.sample.function_words

    assert "pero" in stop_words() and "avec" not in stop_words()
    assert "avec" in stop_words(language="french") and "pero" not in stop_words(language="french")


def test_the_forms_of_words_do_not_depend_on_what_was_asked_before():
    vocabulary, counts = count_texts(TEXTS, None)
    used = WordSuggester(counts, vocabulary.terms)
    for words in "caja banco", "caja banco pedido", "caja banco pedido", "caja", "dinero caja", "":
        found = used.forms_of(words.split(), "spanish")
        assert {vocabulary.terms[column] for column in found} == set(words.split())
