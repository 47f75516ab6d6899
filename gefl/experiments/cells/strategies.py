"""The strategies that a config can name: what to ask a simulated annotator next."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import Annotated

import numpy as np
from pydantic import PositiveInt

from gefl.annotate.word_queue import WordQueue
from gefl.encoder.choice import NO_ENCODER
from gefl.experiments.cells.session import Question, Session
from gefl.experiments.cells.trainers.inputs import WithEncoder
from gefl.experiments.parts import strategy
from gefl.experiments.schema import one_of
from gefl.learn.classifiers import least_confident
from gefl.methods.registry import DEFAULT_METHOD, METHODS
from gefl.model.suggestions import Suggestions
from gefl.model.training import Training, count_texts, train_on_counts

_FIRST_WORDS = 5


class Guided(WithEncoder):
    """The settings of the strategies that ask what `gefl label` would."""

    guide: Annotated[str, one_of(METHODS)] = DEFAULT_METHOD
    """The method of the model that steers the questions."""

    @property
    def encoder_used(self) -> str:
        return NO_ENCODER if self.guide == "ge-fl" else self.encoder


class InBatches(Guided):
    """The model is refitted before each batch of documents."""

    batch: PositiveInt = 20


class InTurn(InBatches):
    """Each turn asks about some words, then about a batch of documents."""

    words_per_turn: PositiveInt = 20


@strategy("words", asks=["words"], uses=["texts"])
def words_only(session: Session, settings: Guided) -> Iterator[Question]:
    """The words that gefl suggests. The model is refitted whenever the answers have doubled."""
    guide = _Suggester(session, settings)
    return _in_rounds(session, lambda: guide.words(max(_FIRST_WORDS, len(session.answers))))


@strategy("documents", asks=["documents"], uses=["texts"])
def documents_only(session: Session, settings: InBatches) -> Iterator[Question]:
    """The documents that gefl suggests."""
    guide = _Suggester(session, settings)
    return _in_rounds(session, lambda: guide.documents(settings.batch))


@strategy("in-turn", uses=["texts"])
def in_turn(session: Session, settings: InTurn) -> Iterator[Question]:
    """Words that gefl suggests, then documents, and so on."""
    guide = _Suggester(session, settings)
    return _in_rounds(
        session,
        lambda: chain(guide.words(settings.words_per_turn), guide.documents(settings.batch)),
    )


@strategy("random-documents", asks=["documents"], uses=())
def random_documents(session: Session) -> Iterator[Question]:
    """Documents in a random order."""
    yield from np.random.default_rng(session.seed).permutation(len(session.pool.rows)).tolist()


@strategy("uncertain-documents", asks=["documents"], uses=())
def uncertain_documents(session: Session) -> Iterator[Question]:
    """Section 5.4's uncertainty sampling, refitted after every answer."""
    pool, candidates = session.pool, np.array(list(random_documents(session)))
    while len(candidates):
        labels = session.labels
        one_hot = np.equal.outer(np.array(list(labels.values()), str), pool.classes)
        row = least_confident(pool.counts, np.array(list(labels), int), one_hot, candidates)
        yield row
        candidates = candidates[candidates != row]


def _in_rounds(session: Session, one_round: Callable[[], Iterator[Question]]) -> Iterator[Question]:
    """Round after round, until one has nothing to ask."""
    n_answers = -1
    while len(session.answers) > n_answers:
        n_answers = len(session.answers)
        yield from one_round()


class _Suggester:
    """gefl's own model of a session's answers, and the questions that it suggests."""

    def __init__(self, session: Session, settings: Guided) -> None:
        self._session, self._settings = session, settings
        self._counted = count_texts(session.pool.texts, None, settings.guide)
        self._words = session.words
        self._from_words: Training | None = None

    def words(self, count: int) -> Iterator[str]:
        training, session = self._refitted(), self._session
        self._queue.learn_from(training, training.predictions.probabilities)
        for _ in range(count):
            keywords = {keyword.word for keyword in session.words.keywords}
            if (word := self._queue.front(keywords, session.skipped)) is None:
                return
            yield word

    def documents(self, count: int) -> Iterator[int]:
        training = self._refitted()
        self._suggestions.learn_from(training, training.predictions.probabilities)
        yield from (suggested.row for suggested in self._suggestions.documents(count))

    @cached_property
    def _queue(self) -> WordQueue:
        return WordQueue(self._counted)

    @cached_property
    def _suggestions(self) -> Suggestions:
        return Suggestions(self._counted)

    def _refitted(self) -> Training:
        """The slow step, which learns from the words, is repeated only when they have changed."""
        words, labels, settings = self._session.words, self._session.labels, self._settings
        if self._from_words is None or words != self._words:
            self._words = words
            self._from_words = train_on_counts(
                self._counted,
                words,
                settings.guide,
                work_in_progress=True,
                encoder=settings.encoder_used,
            )
        return self._from_words.with_labels(labels, sampled=labels)
