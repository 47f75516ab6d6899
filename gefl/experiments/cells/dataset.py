"""A dataset as cells get it: all in memory, so that a worker needs no file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gefl.annotate.protocol import documents_digest
from gefl.corpora.corpus import Corpus, LabelledText
from gefl.corpora.documents import DocumentSource, read_documents
from gefl.corpora.named import load_corpus
from gefl.experiments.cells.cell import random_numbers
from gefl.experiments.cells.settings import DataSettings
from gefl.experiments.cells.stress import STRESSES
from gefl.supervision.knowledge import keyword_terms
from gefl.supervision.log import Log
from gefl.supervision.missing_words import missing_words_warning
from gefl.supervision.words import Words, read_words
from gefl.support.arrays import Array, Matrix
from gefl.support.cache import cached, digest
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.progress import note
from gefl.text.vocabulary import TextSettings, Vocabulary, build_vocabulary

Draw = tuple[Log, ...]
"""A log by each annotator."""


@dataclass(frozen=True)
class Dataset:
    key: str
    """Changes with anything that a cell could read from here."""
    corpus_digest: str
    texts_digest: str
    classes: tuple[str, ...]
    labels: Array
    in_test_set: Array
    vocabulary: Vocabulary
    counts: Matrix
    texts: list[str]
    words: Words | None = None
    lda_columns: Array | None = None
    logs: tuple[Draw, ...] = ()
    """Simulated annotators are drawn anew for each trial; real ones make a single draw."""


def load_dataset(settings: DataSettings, folder: Path) -> Dataset:
    """Paths in `settings` are relative to `folder`."""
    corpus = _corpus(settings, folder)
    words = read_words(folder / settings.words_file) if settings.words_file else None
    if words and settings.stress:
        rng = random_numbers("stress", settings.stress, settings.stress_draw)
        corpus, words = STRESSES[settings.stress](corpus, words, rng)
    classes, labels = np.unique(corpus.labels, return_inverse=True)
    if len(classes) < 2:
        raise GeflError(f"{corpus.name}: has only the class '{classes[0]}'. Give two or more.")
    if words and (strangers := [name for name in words.classes if name not in classes]):
        raise GeflError(
            f"{words.origin}: {corpus.name} has no class '{strangers[0]}'. "
            f"{did_you_mean(strangers[0], classes.tolist())}"
        )
    if words and len(words.classes) == 1 and len(classes) > 2:
        raise GeflError(
            f"{words.origin}: one class against the rest needs a dataset of two classes. "
            "Gather the rest under one name with the setting classes."
        )

    text = TextSettings(
        settings.stop_list, settings.numbers, settings.min_length, settings.min_documents
    )
    keep = sorted(set(keyword_terms(words).values())) if words else []
    corpus_digest = corpus.digest
    counts_key = digest("counts", corpus_digest, text, keep)
    vocabulary, counts = cached(counts_key, lambda: build_vocabulary(corpus.texts, text, keep))
    if words and not settings.stress and (warning := missing_words_warning(words, vocabulary)):
        note(f"{words.origin}: {warning}")
    return Dataset(
        digest(counts_key, words and (words.classes, words.keywords, words.shares)),
        corpus_digest,
        documents_digest(corpus.texts),
        tuple(classes.tolist()),
        labels,
        np.array([document.in_test_set for document in corpus.documents]),
        vocabulary,
        counts,
        corpus.texts,
        words,
    )


def _corpus(settings: DataSettings, folder: Path) -> Corpus:
    if settings.documents:
        path = folder / settings.documents
        source = DocumentSource(path, settings.text_columns, label_column=settings.label_column)
        corpus = _users_corpus(source)
    else:
        corpus = load_corpus(str(settings.corpus), part=settings.part)
    if settings.classes:
        corpus = corpus.with_classes(settings.classes)
    return corpus.without_duplicates() if settings.deduplicate else corpus


def _users_corpus(source: DocumentSource) -> Corpus:
    documents = read_documents(source, with_labels=True)
    if "" in documents.labels:
        raise GeflError(
            f"{source}: document {documents.ids[documents.labels.index('')]} has no label, and an "
            "experiment scores against labels. Label it or remove it."
        )
    return Corpus(str(source), list(map(LabelledText, documents.texts, documents.labels)))
