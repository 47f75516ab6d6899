"""Boilerplate and the latent space, on generated texts."""

import numpy as np
import pytest
from scipy import sparse

from gefl.text.boilerplate import find_boilerplate, without_boilerplate
from gefl.text.latent import character_ngrams, latent_space
from gefl.text.vocabulary import build_vocabulary


def generated(topic, size, seed=0, common="common"):
    rng, letters = np.random.default_rng(seed), list("abcdefghijklmnop")
    stems = rng.choice([topic, common], (size, 14))
    return [" ".join(words) for words in np.char.add(stems, rng.choice(letters, stems.shape))]


MIXED = [
    text
    for pair in zip(generated("cat", 200), generated("dog", 200, 1), strict=True)
    for text in pair
]


@pytest.mark.parametrize("every", [1, 3, 19])
@pytest.mark.parametrize(
    "footer", [" Regards, the Acme team", "\n--\nSent from my phone. Do not reply."]
)
def test_a_footer_is_found_and_taken_out(footer, every):
    texts = [text + "." + footer * (row % every == 0) for row, text in enumerate(MIXED)]
    cleaned = without_boilerplate(texts, find_boilerplate(texts))
    assert [text.strip(" \n.-") for text in cleaned] == MIXED


def test_a_sentence_that_goes_with_a_topic_is_content():
    texts = [
        text + ". My parcel is late." * ("cat" in text and row % 3 == 0)
        for row, text in enumerate(MIXED)
    ]
    assert find_boilerplate(texts) == ()


def test_sentences_that_documents_choose_among_are_content():
    choices = ["I loved every minute.", "I hated every minute.", "It was only so-so."]
    assert find_boilerplate([f"{text}. {choices[row % 3]}" for row, text in enumerate(MIXED)]) == ()


@pytest.mark.parametrize("with_pieces", [False, True])
def test_the_latent_space_is_the_leading_part_of_the_svd(with_pieces):
    vocabulary, counts = build_vocabulary(MIXED)
    pieces = character_ngrams(vocabulary.terms) if with_pieces else None
    left, values, _ = np.linalg.svd((counts @ pieces if with_pieces else counts).toarray())
    space = latent_space(counts, 2, pieces)
    assert space.singular_values == pytest.approx(values[:2], rel=1e-3)
    assert np.abs(np.vecdot(space.left.T, left[:, :2].T)) == pytest.approx(1, abs=1e-3)


def test_documents_with_no_word_have_one_empty_direction():
    assert (
        latent_space(sparse.csr_array((5, 3), dtype=np.float32), 4).coordinates().tolist()
        == [[0]] * 5
    )
