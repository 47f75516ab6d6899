"""What a training run says about the keywords: what they matched, and which look wrong."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl

from gefl.methods.registry import method_named
from gefl.model.training import Training
from gefl.supervision.associations import Associations
from gefl.support.arrays import Array, Matrix
from gefl.text.boilerplate import SAMPLE_SIZE, find_boilerplate
from gefl.text.vocabulary import document_frequencies
from gefl.text.weighting import tf_idf

_MIN_DOCUMENTS = 10
_MARGIN = 0.1
"""By how much the cosine to another class must exceed that to a word's own."""
_MAX_CELLS = 1_000_000
_MAX_TERMS = 10_000
_MAX_JUDGED = 300
_COMMON = 0.5


class Doubt(NamedTuple):
    """A keyword that needs a second look, with the reason in words."""

    term: str
    reason: str
    is_everywhere: bool


def matched_forms(training: Training) -> dict[str, dict[str, int]]:
    """For each keyword's term, the documents that hold each of its forms, the commonest first."""
    patterns, index = training.model.words.patterns, training.counted.index
    if not patterns:
        return {}
    tally = (
        index.matches(patterns)
        .filter(is_outdone=False)
        .group_by("pattern", "form")
        .agg(documents=pl.col("document").n_unique())
        .sort("documents", "form", descending=[True, False])
    )
    forms: dict[str, dict[str, int]] = {}
    for number, form, documents in tally.iter_rows():
        forms.setdefault(patterns.names[number], {})[form] = documents
    return forms


def boilerplate_words(training: Training) -> dict[str, str]:
    """The terms of the keywords that are in some repeated passage, each with that passage."""
    model, corpus = training.model, training.counted.corpus
    passages = model.boilerplate
    if model.words.patterns and method_named(model.method).is_plain:
        rows = np.random.default_rng(0).permutation(len(corpus.texts))[:SAMPLE_SIZE]
        passages = find_boilerplate(list(dict.fromkeys(corpus.texts[row] for row in rows.tolist())))
    found = zip(passages, model.words.patterns.spans(passages), strict=True) if passages else ()
    return {term: passage for passage, spans in found for *_, term in spans}


def doubtful_words(training: Training) -> list[Doubt]:
    """Keywords that are everywhere, then those that seem to be in the wrong class, worst first."""
    associations, counts = training.knowledge.associations, training.counts
    classes, terms = np.array(training.model.classes), training.model.vocabulary.terms

    def listed(word: int) -> str:
        return ", ".join(classes[associations.classes[word]])

    shares = document_frequencies(counts)[associations.columns] / max(counts.shape[0], 1)
    is_common = (shares > _COMMON) & associations.classes.any(axis=1)
    is_common &= shares * counts.shape[0] >= _MIN_DOCUMENTS
    findings = {
        word: ("ambiguous", f"in {shares[word]:.0%} of the documents")
        for word in np.argsort(-shares, kind="stable").tolist()
        if is_common[word]
    }
    # With several labels, the classes' documents are alike because they are the same documents.
    misplaced = {} if training.model.multi_label else misplaced_words(counts, associations)
    for word, rival in misplaced.items():
        likeness = f"its documents are more like those with the words of {classes[rival]}"
        findings.setdefault(word, ("wrong", likeness))
    return [
        Doubt(
            terms[associations.columns[word]],
            f"looks {how}: listed under {listed(word)}, but {why}",
            bool(is_common[word]),
        )
        for word, (how, why) in findings.items()
    ]


def misplaced_words(counts: Matrix, associations: Associations) -> dict[int, int]:
    """Keywords whose documents resemble another class more than their own, each with that class.

    A class is known here only by the documents that have one of its keywords and lack the word in
    question. The model cannot be the judge, since it was fitted to agree with every word. So a
    class's only keyword is never doubted. The worst come first, by position in `associations`.
    """
    margins = {}
    for word, likeness in _likenesses(counts, associations):
        own = associations.classes[word]
        if not (np.isnan(likeness[own]).all() or np.isnan(likeness[~own]).all()):
            rival = int(np.nanargmax(np.where(own, np.nan, likeness)))
            if likeness[rival] > 0:
                margins[word, rival] = likeness[rival] - np.nanmax(likeness[own])
    return dict(
        pair for pair in sorted(margins, key=lambda p: -margins[p]) if margins[pair] > _MARGIN
    )


def _likenesses(counts: Matrix, associations: Associations) -> Iterator[tuple[int, Array]]:
    """For the commonest keywords, the cosine to each class; NaN where too little is known of it.

    Both are taken as the mean tf-idf of their documents, less that of all documents.
    """
    size = counts.shape[0] * _MAX_CELLS // max(counts.nnz, 1)
    counts = counts[np.random.default_rng(0).permutation(counts.shape[0])[:size]]
    frequencies = document_frequencies(counts)
    terms = np.argsort(-frequencies, kind="stable")[:_MAX_TERMS]
    features = tf_idf(counts).apply(counts)[:, terms]
    members = (associations.votes(counts) > 0).astype(np.float32)
    totals, sizes, centre = features.T @ members, members.sum(axis=0), features.mean(axis=0)
    holders, n_documents = (
        counts[:, associations.columns].tocsc(),
        frequencies[associations.columns],
    )
    is_judged = (n_documents >= _MIN_DOCUMENTS) & associations.classes.any(axis=1)
    order = np.argsort(-n_documents, kind="stable")
    for word in order[is_judged[order]][:_MAX_JUDGED].tolist():
        rows = holders.indices[slice(*holders.indptr[word : word + 2])]
        its, others = features[rows].T, sizes - members[rows].sum(axis=0)
        # Sums serve as well as means, since a cosine ignores length.
        own = its @ np.ones(len(rows), np.float32) - len(rows) * centre
        classes = totals - its @ members[rows]
        classes -= np.outer(centre, others)
        itself = terms == associations.columns[word]
        own[itself] = classes[itself] = 0
        lengths = np.sqrt(np.einsum("tc,tc->c", classes, classes) * (own @ own))
        cosines = own @ classes / np.maximum(lengths, 1e-12)
        yield word, np.where(others >= _MIN_DOCUMENTS / 2, cosines, np.nan)
