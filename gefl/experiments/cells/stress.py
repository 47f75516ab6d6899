"""Harder versions of a keyword task, made from its labelled corpus before any trainer sees it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gefl.corpora.corpus import Corpus
from gefl.supervision.knowledge import REST
from gefl.supervision.words import Words
from gefl.support.arrays import Array

Stress = Callable[[Corpus, Words, np.random.Generator], tuple[Corpus, Words]]

_SKEW = 20
_FEW_DOCUMENTS = 300
_WRONG_SHARE = 0.1
_UNLISTED_SHARE = 1 / 3


def skewed(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """Class sizes fall geometrically, in a random order, to a twentieth of the largest."""
    classes, labels = np.unique(corpus.labels, return_inverse=True)
    proportions = rng.permutation(np.geomspace(1, 1 / _SKEW, len(classes)))
    return _in_proportion(corpus, labels, proportions, rng), words


def few_documents(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    return _rows(corpus, rng.permutation(len(corpus.documents))[:_FEW_DOCUMENTS]), words


def one_keyword(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    shuffled = [words.keywords[at] for at in rng.permutation(len(words.keywords))]
    chosen = {keyword.label: keyword for keyword in shuffled if not keyword.negative}
    return corpus, replace(words, keywords=tuple(chosen.values()))


def wrong_keywords(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """A tenth of the keywords, at least one, move to another class; a lone one is copied."""
    keywords = list(words.keywords)
    for at in rng.permutation(len(keywords))[: max(1, round(_WRONG_SHARE * len(keywords)))]:
        right = keywords[at]
        others = [name for name in words.classes if name != right.label]
        keywords[at] = right._replace(label=str(rng.choice(others)))
        if all(keyword.label != right.label for keyword in keywords):
            keywords.append(right)
    return corpus, replace(words, keywords=tuple(keywords))


def catch_all(corpus: Corpus, words: Words, rng: np.random.Generator) -> tuple[Corpus, Words]:
    """A third of the classes lose their words and merge into a third of the documents."""
    n_unlisted = max(1, round(_UNLISTED_SHARE * len(words.classes)))
    listed = sorted(rng.permutation(words.classes)[n_unlisted:].tolist())
    documents = [d if d.label in listed else d._replace(label=REST) for d in corpus.documents]
    corpus = replace(corpus, documents=documents)
    is_unlisted = np.equal(corpus.labels, REST).astype(int)
    proportions = np.array([1 - _UNLISTED_SHARE, _UNLISTED_SHARE])
    keywords = tuple(keyword for keyword in words.keywords if keyword.label in listed)
    return (
        _in_proportion(corpus, is_unlisted, proportions, rng),
        Words((*listed, REST), keywords, origin=words.origin),
    )


STRESSES: dict[str, Stress] = {
    "skewed": skewed,
    "300-documents": few_documents,
    "one-keyword": one_keyword,
    "wrong-keywords": wrong_keywords,
    "catch-all": catch_all,
}


def _in_proportion(
    corpus: Corpus, groups: Array, proportions: Array, rng: np.random.Generator
) -> Corpus:
    """The largest random sample in which the groups have these proportions."""
    sizes = np.round(proportions * (np.bincount(groups) / proportions).min()).astype(int)
    drawn = [rng.permutation(np.flatnonzero(groups == g))[:size] for g, size in enumerate(sizes)]
    return _rows(corpus, np.concatenate(drawn))


def _rows(corpus: Corpus, rows: Array) -> Corpus:
    return replace(corpus, documents=[corpus.documents[row] for row in np.sort(rows)])
