"""The two models of work mode: a preview that follows every answer, and the full one on demand."""

import threading
from typing import NamedTuple

from gefl.annotate.collection import Collection
from gefl.annotate.overview import Overview, overview_of
from gefl.annotate.preview import Preview, fit_preview
from gefl.annotate.refitter import Refitter
from gefl.annotate.term_index import TermIndex
from gefl.annotate.word_queue import WordQueue
from gefl.model.text_model import TextModel
from gefl.model.training import train
from gefl.supervision.words import Words
from gefl.support.errors import GeflError


class Taught(NamedTuple):
    words: Words
    labels: dict[int, str]


class _FullModel(NamedTuple):
    taught: Taught
    model: TextModel
    overview: Overview


class Models:
    def __init__(
        self, collection: Collection, index: TermIndex, queue: WordQueue, method: str
    ) -> None:
        self._collection, self._index, self._queue, self.method = collection, index, queue, method
        self.refitter = Refitter(self._refit_preview)
        self._preview: Overview | None = None
        self._full: _FullModel | None = None
        self._training_full = threading.Lock()

    def overview(self, taught: Taught) -> Overview | None:
        """The full model's while it is up to date, else the latest preview's."""
        full = self._full
        return full.overview if full and full.taught == taught else self._preview

    def full_model(self, taught: Taught) -> TextModel:
        """Exactly what `gefl train` gives."""
        if not taught.words.classes:
            raise GeflError("There is nothing to train on yet. Add classes and give them words.")
        with self._training_full:
            if not self._full or self._full.taught != taught:
                texts = self._collection.documents.texts
                training = train(texts, taught.words, self.method, taught.labels)
                fitted = Preview(training, training.model.predict_counts(training.counts))
                overview = overview_of(fitted, self._collection, self._preview, is_full=True)
                self._full = _FullModel(taught, training.model, overview)
            return self._full.model

    def _refit_preview(self, taught: Taught) -> None:
        preview = fit_preview(self._index.counted_for(taught.words), *taught)
        self._queue.learn_from(preview)
        self._preview = preview and overview_of(preview, self._collection, self._preview)
