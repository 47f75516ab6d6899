"""The page's model: what `gefl train` gives, refitted in the background after every change."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from gefl.annotate.collection import Collection
from gefl.annotate.overview import Overview
from gefl.encoder.embeddings import AUTO, NO_ENCODER, Embed, choose_encoder
from gefl.methods.registry import DEFAULT_METHOD, method_named
from gefl.model.training import Training, count_texts, train_on_counts
from gefl.supervision.words import Words
from gefl.support.errors import GeflError
from gefl.text.languages import survey_languages

_HEAD_START_SECONDS = 0.02  # for the response to the answer that set off the refit
_ANY_CLASSES = Words(("this", "that"))


class TrainingOptions(NamedTuple):
    """As for `gefl train`."""

    method: str = DEFAULT_METHOD
    encoder: str | Embed = AUTO
    multi_label: bool = False


class _Inputs(NamedTuple):
    words: Words
    labels: dict[int, str]
    sampled: frozenset[int]
    encoder: str | Embed


class LiveModel:
    """Of the requests that arrive during a refit, only the last is served.

    Args:
        collection: The documents, which are counted at once and embedded in the background.
        options: How to train.

    Attributes:
        overview: Of the latest model; None while there is nothing to learn from.
        error: Why the latest refit gave no model.
        encoder: What models are trained with now.
        is_embedding: Until this ends, models are trained without the encoder.
    """

    def __init__(self, collection: Collection, options: TrainingOptions) -> None:
        self._collection, self._options, texts = collection, options, collection.documents.texts
        is_plain = method_named(options.method).is_plain
        if options.encoder not in (AUTO, NO_ENCODER):
            if is_plain:
                raise GeflError(
                    f"--method {options.method} uses no encoder. Leave one of them out."
                )
            choose_encoder(options.encoder, texts)  # a wrong name is refused before the page opens
        self.counted = count_texts(texts, None, options.method)
        assert self.counted.corpus
        self.corpus = self.counted.corpus
        self.languages = survey_languages(self.corpus.index.texts)
        self.overview: Overview | None = None
        self.error: str | None = None
        self.is_embedding = not is_plain and options.encoder != NO_ENCODER
        self.encoder: str | Embed = NO_ENCODER
        self._changed = threading.Condition()
        self._wanted: _Inputs | None = None
        self._done: _Inputs | None = None

    def start(self, on_refit: Callable[[Overview], None]) -> None:
        threading.Thread(target=self._keep_refitting, args=[on_refit], daemon=True).start()
        if self.is_embedding:
            threading.Thread(target=self._embed, daemon=True).start()

    @property
    def is_refitting(self) -> bool:
        return self._wanted != self._done

    def request(self, words: Words, labels: dict[int, str], sampled: frozenset[int]) -> None:
        with self._changed:
            self._wanted = _Inputs(words, labels, sampled, self.encoder)
            self._changed.notify_all()

    def wait_for_encoder(self, seconds: float) -> None:
        """Return when the documents are embedded, or after `seconds`."""
        with self._changed:
            self._changed.wait_for(lambda: not self.is_embedding, seconds)

    def finished(self) -> Overview:
        """Wait for the model of the last request, with the encoder."""
        with self._changed:
            self._changed.wait_for(lambda: not (self.is_embedding or self.is_refitting))
            if not self.overview:
                raise GeflError(self.error or "There is no model yet. Name some classes.")
            return self.overview

    def _embed(self) -> None:
        encoder = self._options.encoder
        try:
            if self.counted.embed(encoder):
                # Predicting can need the embeddings of more documents than training does.
                _ = self._train(_Inputs(_ANY_CLASSES, {}, frozenset(), encoder)).predictions
            else:
                encoder = NO_ENCODER
        except Exception:  # the next refit meets it again, and tells the user
            logging.exception("Embedding failed")
        with self._changed:
            self.encoder, self.is_embedding = encoder, False
            if self._wanted:
                self._wanted = self._wanted._replace(encoder=encoder)
            self._changed.notify_all()

    def _keep_refitting(self, on_refit: Callable[[Overview], None]) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.is_refitting)
            time.sleep(_HEAD_START_SECONDS)
            inputs, overview, error = self._wanted, None, None
            assert inputs
            try:
                if inputs.words.classes:
                    # The arrival of the encoder is not a change that the user made.
                    is_comparable = self._done and self._done.encoder == inputs.encoder
                    before = self.overview if is_comparable else None
                    overview = Overview(self._train(inputs), self._collection, before)
                    on_refit(overview)
            except GeflError as refusal:
                error = str(refusal)
            except Exception as fault:  # labelling must go on, and the page must not wait for ever
                logging.exception("Refitting failed")
                error = f"Refitting failed ({fault!r}). Your answers are saved."
            with self._changed:
                self.overview, self.error, self._done = overview, error, inputs
                self._changed.notify_all()

    def _train(self, inputs: _Inputs) -> Training:
        (words, labels, _, encoder), (method, _, multi_label) = inputs, self._options
        return train_on_counts(
            self.counted, words, method, labels, encoder=encoder, multi_label=multi_label
        )
