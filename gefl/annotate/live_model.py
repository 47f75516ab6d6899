"""The page's model: what `gefl train` gives, refitted in the background after every change."""

import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from gefl.annotate.collection import Collection
from gefl.annotate.overview import KeywordFacts, Overview
from gefl.encoder.choice import AUTO, NO_ENCODER, choose_encoder
from gefl.encoder.runtime import Embed
from gefl.methods.registry import DEFAULT_METHOD, method_named
from gefl.model.training import Training, count_texts, train_on_counts
from gefl.supervision.words import Words
from gefl.support.errors import GeflError

_HEAD_START_SECONDS = 0.02
"""A refit waits so long, to let the response to the answer that set it off go first."""
_ANY_CLASSES = Words(("this", "that"))


class TrainingOptions(NamedTuple):
    """The options that `gefl label` shares with `gefl train`."""

    method: str = DEFAULT_METHOD
    encoder: str | Embed = AUTO
    multi_label: bool = False


class _Inputs(NamedTuple):
    words: Words
    labels: dict[int, str]
    sampled: frozenset[int]
    encoder: str | Embed


class LiveModel:
    """A model that follows the words and labels. Requests made during a refit count as one.

    Args:
        collection: The documents, which are counted at once and embedded in the background.
        options: How to train.

    Attributes:
        overview: What to show of the latest model, or None if there is nothing to learn from.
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
            choose_encoder(options.encoder, texts)  # This refuses a wrong name at once.
        self.counted = count_texts(texts, None, options.method)
        self.overview: Overview | None = None
        self.error: str | None = None
        self.is_embedding = not is_plain and options.encoder != NO_ENCODER
        self.encoder: str | Embed = NO_ENCODER
        self._changed = threading.Condition()
        self._wanted: _Inputs | None = None
        self._done: _Inputs | None = None

    def start(self, on_refit: Callable[[Overview], None]) -> None:
        """Begin to embed and to train. `on_refit` is called with each new model."""
        threading.Thread(target=self._keep_refitting, args=[on_refit], daemon=True).start()
        if self.is_embedding:
            threading.Thread(target=self._embed, daemon=True).start()

    @property
    def is_refitting(self) -> bool:
        return self._wanted != self._done

    def request(self, words: Words, labels: dict[int, str], sampled: frozenset[int]) -> None:
        """Ask for the model of these words and labels, unless it is there already."""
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
        except Exception:  # The next refit meets the same error, and tells the user.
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
                    overview = self._refit(inputs)
                    on_refit(overview)
            except GeflError as refusal:
                error = str(refusal)
            except Exception as fault:  # Labelling must go on, and the page must not wait for ever.
                logging.exception("Refitting failed")
                error = f"Refitting failed ({fault!r}). Your answers are saved."
            with self._changed:
                self.overview, self.error, self._done = overview, error, inputs
                self._changed.notify_all()

    def _refit(self, inputs: _Inputs) -> Overview:
        done, before = self._done, self.overview
        if not (done and done.encoder == inputs.encoder):
            before = None  # The arrival of the encoder is not a change that the user made.
        if done and before and done.words == inputs.words and inputs.labels:
            training = before.training.with_labels(inputs.labels, inputs.sampled)
            return Overview(training, before.keywords, self._collection, before)
        training = self._train(inputs)
        return Overview(training, KeywordFacts.of(training), self._collection, before)

    def _train(self, inputs: _Inputs) -> Training:
        return train_on_counts(
            self.counted,
            inputs.words,
            self._options.method,
            inputs.labels,
            sampled=inputs.sampled,
            encoder=inputs.encoder,
            multi_label=self._options.multi_label,
        )
