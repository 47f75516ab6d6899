"""Section 4.1's ways to choose words, and section 4.3's to estimate their distributions."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from gefl.experiments.cells import strategies  # noqa: F401 (a worker must register them too)
from gefl.experiments.cells.session import Annotator, Interview, class_names_alone
from gefl.experiments.cells.settings import RunSettings
from gefl.experiments.cells.split import Pool
from gefl.experiments.parts import (
    Choice,
    Settings,
    catalogue,
    feature_selector,
    reference_estimator,
)
from gefl.supervision import references
from gefl.supervision.associations import Associations
from gefl.supervision.lda import frequency_candidates, sampled_by_frequency
from gefl.supervision.oracle import Discard, Oracle
from gefl.support.arrays import Array


class FrequentWords(Settings):
    """The paper's m: a candidate occurs in more documents than this."""

    frequency_threshold: NonNegativeInt = 20


class WordsShown(Settings):
    """These are the oracle's settings too, so it answers as it did while words were suggested."""

    shown: PositiveInt
    lift: NonNegativeFloat
    discard: Discard


class Majority(Settings):
    """The paper's q_maj: the probability that a word's own classes share."""

    majority: Annotated[float, Field(gt=0, le=1)] = 0.9


@feature_selector("oracle", uses=())
def by_entropy(pool: Pool, oracle: Oracle, settings: FrequentWords) -> Array:
    """The paper's oracle-features: the purest words first."""
    return oracle.by_entropy(settings.frequency_threshold)


@feature_selector("oracle-by-class", uses=())
def by_entropy_in_turn(pool: Pool, oracle: Oracle, settings: FrequentWords) -> Array:
    """Each class's purest word, then each class's second purest, and so on."""
    return oracle.by_entropy_in_turn(settings.frequency_threshold)


@feature_selector("information-gain", uses=())
def by_information_gain(pool: Pool, oracle: Oracle) -> Array:
    """The words whose presence says most about the true class first."""
    return oracle.by_information_gain()


@feature_selector("lda", uses=["topics"])
def by_topic(pool: Pool, oracle: Oracle) -> Array:
    """The paper's lda-features."""
    return pool.lda_columns


@feature_selector("random-by-frequency", uses=())
def at_random_by_frequency(pool: Pool, oracle: Oracle) -> Array:
    """The paper's baseline: words drawn at random, in proportion to their frequency."""
    return sampled_by_frequency(pool.counts, np.random.default_rng(pool.seed))


@feature_selector("frequency", uses=())
def by_frequency(pool: Pool, oracle: Oracle) -> Array:
    """The words in most documents first."""
    return frequency_candidates(pool.counts)


@feature_selector("suggested", uses=["texts"])
def as_suggested(pool: Pool, oracle: Oracle, settings: WordsShown) -> Array:
    """The words that the strategy `words` asks about, from the class names alone."""
    interview = _interview(pool, oracle, RunSettings(lift=settings.lift, discard=settings.discard))
    asked, columns = interview.within(words=settings.shown).answers, pool.vocabulary.columns
    return np.array([columns[str(word)] for word in asked if word in columns], int)


@reference_estimator("oracle", uses=())
def true_distributions(words: Associations, pool: Pool, oracle: Oracle) -> Array:
    """The paper's oracle-distributions."""
    return oracle.distributions(words.columns)


@reference_estimator("schapire", uses=())
def schapire(words: Associations, pool: Pool, oracle: Oracle, settings: Majority) -> Array:
    """The paper's Schapire-distributions."""
    return references.schapire(words, settings.majority)


@reference_estimator("voted", uses=())
def voted(words: Associations, pool: Pool, oracle: Oracle) -> Array:
    """The paper's association-voted-distributions."""
    return references.voted(words, pool.counts, pool.weighting)


@lru_cache(maxsize=1)  # The cells of a split continue one interview.
def _interview(pool: Pool, oracle: Oracle, settings: RunSettings) -> Interview:
    words = Choice(catalogue()["strategy"]["words"], {"guide": "ge-fl"})
    return Interview(words, Annotator(pool, oracle, settings), class_names_alone(pool))
