"""The page's model: what `gefl train` gives, refitted in the background after every change."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from gefl.annotate.collection import Collection
from gefl.annotate.overview import Overview
from gefl.methods.registry import DEFAULT_METHOD
from gefl.model.training import Training, count_texts, train_on_counts
from gefl.supervision.words import Words
from gefl.support.errors import GeflError

_HEAD_START_SECONDS = 0.02  # for the response to the answer that set off the refit


class TrainingOptions(NamedTuple):
    """As for `gefl train`."""

    method: str = DEFAULT_METHOD
    encoder: str = "auto"
    multi_label: bool = False


class _Inputs(NamedTuple):
    words: Words
    labels: dict[int, str]
    encoder: str


class LiveModel:
    """Of the requests that arrive during a refit, only the last is served.

    Args:
        collection: The documents, which are counted at once and embedded in the background.
        options: How to train.

    Attributes:
        overview: Of the latest model; None while there is nothing to learn from.
        error: Why the latest refit gave no model.
        is_embedding: Until this ends, models are trained without the encoder.
    """

    def __init__(self, collection: Collection, options: TrainingOptions) -> None:
        self._collection, self.options = collection, options
        self.counted = count_texts(collection.documents.texts, None, options.method)
        self.overview: Overview | None = None
        self.error: str | None = None
        self.is_embedding = False
        self._changed = threading.Condition()
        self._wanted: _Inputs | None = None
        self._done: _Inputs | None = None

    def start(self, on_refit: Callable[[Overview], None]) -> None:
        threading.Thread(target=self._keep_refitting, args=[on_refit], daemon=True).start()

    @property
    def is_refitting(self) -> bool:
        return self._wanted != self._done

    def request(self, words: Words, labels: dict[int, str]) -> None:
        with self._changed:
            encoder = "none" if self.is_embedding else self.options.encoder
            self._wanted = _Inputs(words, labels, encoder)
            self._changed.notify_all()

    def finished(self) -> Training:
        """Wait for the model of the last request, with the encoder."""
        with self._changed:
            self._changed.wait_for(lambda: not (self.is_embedding or self.is_refitting))
            if not self.overview:
                raise GeflError(self.error or "There is no model yet. Give the classes words.")
            return self.overview.training

    def _keep_refitting(self, on_refit: Callable[[Overview], None]) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.is_refitting)
            time.sleep(_HEAD_START_SECONDS)
            inputs, overview, error = self._wanted, None, None
            assert inputs
            try:
                if overview := self._refit(inputs):
                    on_refit(overview)
            except GeflError as refusal:
                error = str(refusal)
            except Exception as fault:  # labelling must go on, and the page must not wait for ever
                logging.exception("Refitting failed")
                error = f"Refitting failed ({fault!r}). Your answers are saved."
            with self._changed:
                self.overview, self.error, self._done = overview, error, inputs
                self._changed.notify_all()

    def _refit(self, inputs: _Inputs) -> Overview | None:
        words, labels, _ = inputs
        if not (words.keywords or len(set(labels.values())) > 1):
            return None
        training = train_on_counts(self.counted, words, self.options.method, labels)
        return Overview(training, self._collection, self.overview)
