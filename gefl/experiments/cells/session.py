"""The interactive loop: a strategy asks, and a simulated annotator answers until time is up."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import NamedTuple

import numpy as np

from gefl.experiments.cells.cell import Cell, random_numbers
from gefl.experiments.cells.settings import RunSettings
from gefl.experiments.cells.split import Pool, Split
from gefl.experiments.parts import Choice
from gefl.supervision.oracle import Oracle
from gefl.supervision.words import Keyword, Words
from gefl.support.errors import GeflError

Question = str | int
"""A word, or a document's row in the pool."""
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Session:
    """All that a strategy sees: the documents, and the answers so far."""

    pool: Pool
    first_words: Words
    """What was known before the first question."""
    answers: dict[Question, tuple[str, ...]] = field(default_factory=dict)
    """The classes given to each question, in the order of asking. A skipped word has none."""

    @property
    def seed(self) -> int:
        """For any random numbers. Each trial has its own."""
        return self.pool.seed

    @property
    def words(self) -> Words:
        """The first words and those that have been labelled since."""
        labelled = [
            Keyword(word, name)
            for word, classes in self.answers.items()
            if isinstance(word, str)
            for name in classes
        ]
        return replace(self.first_words, keywords=(*self.first_words.keywords, *labelled))

    @property
    def skipped(self) -> set[str]:
        """The words that were given no class."""
        return {str(word) for word, classes in self.answers.items() if not classes}

    @property
    def labels(self) -> dict[int, str]:
        """The class given to each labelled row."""
        return {row: given[0] for row, given in self.answers.items() if isinstance(row, int)}


def class_names_alone(pool: Pool) -> Words:
    """A words file with no keyword. Blank descriptions keep a class from becoming the catch-all."""
    return Words(pool.classes, descriptions=dict.fromkeys(pool.classes, ""), literal=True)


class Annotator(NamedTuple):
    """Gives the oracle's answers, with errors at the rates that the settings name."""

    pool: Pool
    oracle: Oracle
    settings: RunSettings

    def answer(self, question: Question) -> tuple[str, ...]:
        """The classes of a word or a document. Every strategy gets the same answer to it."""
        settings, classes = self.settings, self.pool.classes
        if isinstance(question, str):
            right, accuracy = self._classes_of(question), settings.word_accuracy
        else:
            right = self.oracle.labels(np.array([question])).tolist()
            accuracy = settings.document_accuracy
        rng = random_numbers(self.pool.seed, "answer", question)
        if right and rng.random() >= accuracy:
            return (classes[rng.choice(np.setdiff1d(range(len(classes)), right))],)
        return tuple(classes[number] for number in right)

    def seconds(self, question: Question) -> float:
        """How long an answer takes. Skipping a word takes as long as labelling it."""
        is_word = isinstance(question, str)
        return self.settings.word_seconds if is_word else self.settings.document_seconds

    def _classes_of(self, word: str) -> list[int]:
        if (column := self.pool.vocabulary.columns.get(word)) is None:
            return []
        lift, discard = self.settings.lift, self.settings.discard
        kept = self.oracle.associations(np.array([column]), lift, discard)
        return np.flatnonzero(kept.classes.any(axis=0)).tolist()


class Interview:
    """A strategy's questions with their answers. A larger budget goes on from a smaller one."""

    def __init__(self, strategy: Choice, annotator: Annotator, first_words: Words) -> None:
        self._strategy, self._annotator = strategy, annotator
        self._session = Session(annotator.pool, first_words)
        self._questions = iter(strategy(self._session))

    def within(
        self, seconds: float = math.inf, documents: float = math.inf, words: float = math.inf
    ) -> Session:
        """The session as it was when it reached any of these limits, or ran out of questions."""
        answers = {}
        questions = self._all_questions()
        while min(documents, words) > 0 and (question := next(questions, None)) is not None:
            seconds -= self._annotator.seconds(question)
            if seconds < -_ROUNDING:
                break
            answers[question] = self._session.answers[question]
            words -= isinstance(question, str)
            documents -= isinstance(question, int)
        return replace(self._session, answers=answers)

    def _all_questions(self) -> Iterator[Question]:
        """Those that have been answered, then new ones."""
        yield from list(self._session.answers)
        for asked in self._questions:
            question = self._checked(asked)
            self._session.answers[question] = self._annotator.answer(question)
            yield question

    def _checked(self, asked: object) -> Question:
        part, n_rows = self._strategy.part, len(self._session.pool.rows)
        question: Question
        if isinstance(asked, str) and "words" in part.asks:
            question = str(asked)
        elif (
            isinstance(asked, Integral) and "documents" in part.asks and int(asked) in range(n_rows)
        ):
            question = int(asked)
        else:
            raise GeflError(
                f"strategy '{part.name}' asks about {' and '.join(part.asks)}, but it yielded "
                f"{asked!r}. Yield a word as text, and a document as a row from 0 to {n_rows - 1}."
            )
        if question in self._session.answers:
            raise GeflError(
                f"strategy '{part.name}' asked about {question!r} twice. Leave out what is in "
                "session.answers."
            )
        return question


def annotation_session(split: Split, cell: Cell) -> Session:
    """What the cell's strategy has learned when the cell's budget is spent."""
    pool, strategy, settings = split.pool, cell.parts["strategy"], cell.settings
    without_budget = settings.model_copy(update={"minutes": None, "labelled": 0})
    key = strategy.part.name, repr(strategy.values), without_budget
    if key not in split.interviews:
        first = replace(pool.words, classes=pool.classes) if pool.words else class_names_alone(pool)
        annotator = Annotator(pool, split.oracle, without_budget)
        split.interviews[key] = Interview(strategy, annotator, first)
    return split.interviews[key].within(
        seconds=math.inf if settings.minutes is None else 60 * settings.minutes,
        documents=int(settings.labelled) or math.inf,
    )
