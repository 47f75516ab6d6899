"""Finds the words and phrases that set each group of documents apart from all the others."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, compress, pairwise

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.preprocessing import normalize

from gefl.encoder.embeddings import embed
from gefl.encoder.runtime import Embed
from gefl.features.sample import Sample
from gefl.keywords.spelling import word_families
from gefl.support.arrays import Array, Matrix
from gefl.text import stop_words
from gefl.text.content_words import content_words
from gefl.text.languages import LanguageMix
from gefl.text.tokens import (
    SPACED_CHARACTER,
    is_unspaced,
    lower_case,
    normal_form,
    normalise,
    overlaps,
    phrases_among,
)
from gefl.text.vocabulary import Vocabulary, document_frequencies

_WORDS = 10
_DOCUMENTS = 8_000
"""So many documents of the groups are read, and as many of the others."""
_TERMS = 30_000
_PHRASES = 3_000
_PHRASE_CHARACTERS = 1_000
_SHRINKAGE = 3
"""In documents. It keeps a rare word from looking exclusive by chance."""
_RAREST = 0.015
"""A word must be in this share of its group's documents, and in two at least."""
_PRECISION_POWER = 2
_WEAKEST = 0.1
"""A word is listed only if it scores at least this part of what the group's best word does."""
_PHRASE_BONUS = 1.3
"""A phrase reads better than either of its words, so it wins if it is nearly as good."""
_SHORTLIST = 30
_MEANING_WEIGHT = 6


def distinctive_words(
    sample: Sample,
    groups: Array,
    languages: LanguageMix,
    encoder: Embed | None,
    unwanted: Collection[str] = (),
) -> list[list[str]]:
    """Each group's words, best first. No word is given to two groups.

    A word scores by how many of the group's documents have it, and still more by how few other
    documents do, as a keyword should. All its inflections count, since a keyword matches them.

    Args:
        sample: The documents.
        groups: Each document's group by number, or -1 if it is in none.
        languages: The documents' languages.
        encoder: If there is one, a word also scores for meaning what its group's documents mean.
        unwanted: Words never to choose.
    """
    rows = np.concatenate([np.flatnonzero(own)[:_DOCUMENTS] for own in (groups >= 0, groups < 0)])
    terms, presence = _candidates(sample, rows, languages, unwanted)
    membership = np.equal.outer(range(groups.max() + 1), groups[rows]).astype(np.float32)
    inside, everywhere = membership @ presence, document_frequencies(presence)
    lift = inside / (everywhere + _SHRINKAGE) - membership.mean(axis=1, keepdims=True)
    scores = np.sqrt(inside) * np.maximum(lift, 0) ** _PRECISION_POWER
    scores *= inside >= np.maximum(_RAREST * membership.sum(axis=1, keepdims=True), 2)
    scores *= np.equal.outer(range(len(scores)), scores.argmax(axis=0))
    scores[:, [" " in term for term in terms]] *= _PHRASE_BONUS
    shortlists = [_shortlist(own) for own in scores]
    merits = [np.log(own[columns]) for own, columns in zip(scores, shortlists, strict=True)]
    words = [[terms[column] for column in columns] for columns in shortlists]
    if encoder and any(words):
        centres = normalize(membership @ sample.embedded(encoder).places[rows])
        for merit, cosines in zip(merits, _cosines(words, centres, encoder), strict=True):
            merit += _MEANING_WEIGHT * cosines
    return list(map(_best_terms, words, merits))


def _cosines(words: Sequence[list[str]], centres: Array, encoder: Embed) -> list[Array]:
    """For each group, how close its words' embeddings are to its centre."""
    vectors, ends = embed(list(chain(*words)), encoder), np.cumsum([len(own) for own in words])
    parts = np.split(normalize(vectors - vectors.mean(axis=0)), ends[:-1])
    return [own @ centre for own, centre in zip(parts, centres, strict=True)]


def _candidates(
    sample: Sample, rows: Array, languages: LanguageMix, unwanted: Collection[str]
) -> tuple[list[str], Matrix]:
    """Content words under their commonest form, and phrases; and which documents have each."""
    counts, texts = sample.counts[rows], [sample.texts[row] for row in rows.tolist()]
    frequencies = document_frequencies(counts)
    columns = np.argsort(-frequencies, kind="stable")[: min(np.count_nonzero(frequencies), _TERMS)]
    words = [sample.vocabulary.terms[column] for column in columns.tolist()]
    is_content = content_words(words, texts, languages.notable) & ~np.isin(words, list(unwanted))
    words, columns = list(compress(words, is_content)), columns[is_content]

    openings = lower_case(normal_form([text[:_PHRASE_CHARACTERS] for text in texts]))
    phrases = _common_pairs(openings, set(words))
    if any(map(is_unspaced, words)):
        stops = stop_words.of(*languages.notable)
        phrases += [word for word in _long_unspaced_words(openings) if word not in stops]
    terms = [*words, *phrases]
    counts = sparse.hstack([counts[:, columns], Vocabulary(phrases).count(texts)], format="csr")
    firsts, families = np.unique(word_families(terms, languages.main), return_inverse=True)
    merging = sparse.eye_array(len(firsts), dtype=np.float32, format="csr")[families]
    return [terms[first] for first in firsts.tolist()], ((counts @ merging) > 0).astype(np.float32)


def _common_pairs(texts: pl.Series, words: Collection[str]) -> list[str]:
    """The commonest pairs of the words that stand side by side."""
    runs = texts.str.extract_all(f"{SPACED_CHARACTER}+(?: {SPACED_CHARACTER}+)+")
    pairs = Counter(
        pair
        for run in runs.explode().drop_nulls()
        for pair in pairwise(run.split())
        if pair[0] in words and pair[1] in words and pair[0] != pair[1]
    )
    return [" ".join(pair) for pair, count in pairs.most_common(_PHRASES) if count > 1]


def _long_unspaced_words(texts: pl.Series) -> list[str]:
    """The commonest Thai, Japanese or Chinese words that are longer than a vocabulary's n-grams."""
    from icu4py.breakers import WordBreaker

    words = Counter(word for text in texts for word in WordBreaker(text, "und"))
    common = [word for word, count in words.most_common() if count > 1 and is_unspaced(word)]
    return phrases_among(normalise(common))[:_PHRASES]


def _shortlist(scores: Array) -> Array:
    good = np.flatnonzero(scores > _WEAKEST * scores.max(initial=0))
    return good[np.argsort(-scores[good], kind="stable")[:_SHORTLIST]]


def _best_terms(terms: Sequence[str], merits: Array) -> list[str]:
    """The best terms, without any that repeats a part of a better one."""
    chosen: list[str] = []
    for term in (terms[at] for at in np.argsort(-merits, kind="stable")):
        if not any(set(term.split()) & set(own.split()) or overlaps(term, own) for own in chosen):
            chosen.append(term)
        if len(chosen) == _WORDS:
            break
    return chosen
