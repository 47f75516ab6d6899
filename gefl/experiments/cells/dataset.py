"""A dataset as cells get it: all in memory, so that a worker needs no file."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gefl.annotate.protocol import documents_digest
from gefl.corpora.corpus import Corpus, LabelledText
from gefl.corpora.documents import DocumentSource, read_documents
from gefl.corpora.named import load_corpus
from gefl.experiments.cells.cell import random_numbers
from gefl.experiments.cells.settings import DataSettings
from gefl.experiments.cells.stress import MARKS, STRESSES, sample
from gefl.keywords.index import TextIndex
from gefl.supervision.knowledge import SEPARATOR, classes_in, indicators
from gefl.supervision.log import Log
from gefl.supervision.missing_words import missing_words_warning
from gefl.supervision.words import Words, read_words
from gefl.support.arrays import Array, Matrix
from gefl.support.cache import cached, digest
from gefl.support.errors import GeflError, did_you_mean
from gefl.support.progress import note
from gefl.text.languages import survey_languages
from gefl.text.vocabulary import TextSettings, Vocabulary, build_vocabulary

Draw = tuple[Log, ...]
"""A log by each annotator."""


@dataclass(frozen=True)
class Dataset:
    """Labelled documents with their counts, and any words file and labelling logs."""

    key: str
    """Changes with anything that a cell could read from here."""
    corpus_digest: str
    texts_digest: str
    classes: tuple[str, ...]
    labels: Array
    """Class numbers; with several for a document, (documents, classes) true where it has one."""
    in_test_set: Array
    vocabulary: Vocabulary
    counts: Matrix
    texts: list[str]
    words: Words | None = None
    logs: tuple[Draw, ...] = ()
    """Simulated annotators are drawn anew for each trial; real ones make a single draw."""


def load_dataset(settings: DataSettings, folder: Path) -> Dataset:
    """Read and count a dataset. Paths in `settings` are relative to `folder`."""
    corpus, written = _corpus(settings, folder)
    words = _words(settings, folder, corpus) if settings.words_file else None
    # The corpus is cut only now, since a part of it may lack one of the words' classes.
    corpus = replace(corpus, documents=corpus.documents[: settings.first])
    if settings.sample:
        corpus = sample(corpus, settings.sample, random_numbers("sample", settings.stress_draw))
    texts_digest = documents_digest([written.get(text, text) for text in corpus.texts])
    if words and settings.stress:
        rng = random_numbers("stress", settings.stress, settings.stress_draw)
        corpus, words = STRESSES[settings.stress](corpus, words, rng)
    classes = sorted({*corpus.classes, *(words.classes if words else ())} - {"", *MARKS})
    if len(classes) < 2:
        raise GeflError(f"{corpus.name}: has only the class '{classes[0]}'. Give two or more.")
    if any(SEPARATOR in label for label in corpus.labels):
        labels = indicators(corpus.labels, classes)
    else:
        number = {name: number for number, name in enumerate(classes)} | MARKS
        labels = np.array([number[label] for label in corpus.labels])

    text = TextSettings(
        settings.stop_list, settings.numbers, settings.min_length, settings.min_documents
    )
    corpus_digest = corpus.digest
    key = digest("counts", corpus_digest, text, words and replace(words, origin=""))
    vocabulary, counts = cached(key, lambda: _counted(corpus.texts, text, words))
    if words and not settings.stress and (warning := missing_words_warning(words, vocabulary)):
        note(f"{words.origin}: {warning}")
    return Dataset(
        key,
        corpus_digest,
        texts_digest,
        tuple(classes),
        labels,
        np.array([document.in_test_set for document in corpus.documents]),
        vocabulary,
        counts,
        corpus.texts,
        words,
    )


def _corpus(settings: DataSettings, folder: Path) -> tuple[Corpus, dict[str, str]]:
    """The corpus, and each text as it was written, since logs hold a digest of that form."""
    written: dict[str, str] = {}
    if settings.documents:
        path = folder / settings.documents
        source = DocumentSource(path, settings.text_columns, label_column=settings.label_column)
        documents = read_documents(source, with_labels=True)
        labels = [SEPARATOR.join(classes_in(label)) for label in documents.labels]
        if "" in labels and not any(SEPARATOR in label for label in labels):
            raise GeflError(
                f"{source}: document {documents.ids[labels.index('')]} has no label, and an "
                "experiment scores against labels. Label it or remove it."
            )
        corpus = Corpus(str(source), list(map(LabelledText, documents.texts, labels)))
        written = dict(zip(documents.texts, documents.written, strict=True))
    else:
        corpus = load_corpus(str(settings.corpus), part=settings.part)
    if (settings.classes or settings.stress) and any(SEPARATOR in x for x in corpus.labels):
        raise GeflError(f"{corpus.name}: classes and stress need one label for each document.")
    if settings.classes:
        corpus = corpus.with_classes(settings.classes)
    if settings.deduplicate:
        corpus = corpus.without_duplicates()
    return corpus, written


def _words(settings: DataSettings, folder: Path, corpus: Corpus) -> Words:
    words, classes = read_words(folder / str(settings.words_file)), corpus.classes
    if strangers := [name for name in words.classes if name not in classes]:
        raise GeflError(
            f"{words.origin}: {corpus.name} has no class '{strangers[0]}'. "
            f"{did_you_mean(strangers[0], classes)}"
        )
    if len(words.classes) == 1 and len(classes) > 2:
        raise GeflError(
            f"{words.origin}: one class against the rest needs a dataset of two classes. "
            "Gather the rest under one name with the setting classes."
        )
    is_plain = not any(keyword.exact or "*" in keyword.word for keyword in words.keywords)
    if is_plain if settings.literal is None else settings.literal:
        return replace(words, literal=True)
    return words.for_language(survey_languages(corpus.texts).main)


def _counted(
    texts: list[str], settings: TextSettings, words: Words | None
) -> tuple[Vocabulary, Matrix]:
    if words and not words.literal:
        return TextIndex(texts).count(settings, words.patterns)
    return build_vocabulary(texts, settings, set(words.terms.values()) if words else ())
