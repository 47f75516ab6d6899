"""Section 4.1's ways to choose words, and section 4.3's to estimate their distributions."""

from functools import lru_cache
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from gefl.annotate.simulated_work import SimulatedWork
from gefl.experiments.cells.split import Pool
from gefl.experiments.parts import Settings, feature_selector, reference_estimator
from gefl.model.training import CountedTexts
from gefl.supervision import references
from gefl.supervision.associations import Associations
from gefl.supervision.lda import frequency_candidates
from gefl.supervision.oracle import Oracle
from gefl.support.arrays import Array


class Threshold(Settings):
    frequency_threshold: NonNegativeInt = 20


class Session(Settings):
    """Both are also the oracle's, which answers as it did while the words were suggested."""

    shown: PositiveInt
    lift: NonNegativeFloat


class Majority(Settings):
    majority: Annotated[float, Field(gt=0, le=1)] = 0.9


@feature_selector("oracle")
def by_entropy(pool: Pool, oracle: Oracle, settings: Threshold) -> Array:
    return oracle.by_entropy(settings.frequency_threshold)


@feature_selector("oracle-by-class")
def by_entropy_in_turn(pool: Pool, oracle: Oracle, settings: Threshold) -> Array:
    return oracle.by_entropy_in_turn(settings.frequency_threshold)


@feature_selector("information-gain")
def by_information_gain(pool: Pool, oracle: Oracle) -> Array:
    return oracle.by_information_gain()


@feature_selector("lda")
def by_topic(pool: Pool, oracle: Oracle) -> Array:
    return np.asarray(pool.lda_columns)


@feature_selector("frequency")
def by_frequency(pool: Pool, oracle: Oracle) -> Array:
    return frequency_candidates(pool.counts)


@feature_selector("suggested")
def as_suggested(pool: Pool, oracle: Oracle, settings: Session) -> Array:
    return _simulated_work(pool, oracle, settings.lift).first_shown(settings.shown)


@reference_estimator("oracle")
def true_distributions(words: Associations, pool: Pool, oracle: Oracle) -> Array:
    return oracle.distributions(words.columns)


@reference_estimator("schapire")
def schapire(words: Associations, pool: Pool, oracle: Oracle, settings: Majority) -> Array:
    return references.schapire(words, settings.majority)


@reference_estimator("voted")
def voted(words: Associations, pool: Pool, oracle: Oracle) -> Array:
    return references.voted(words, pool.counts, pool.weighting)


@lru_cache(maxsize=1)  # the cells of a split go on with one simulation
def _simulated_work(pool: Pool, oracle: Oracle, lift: float) -> SimulatedWork:
    return SimulatedWork(CountedTexts(pool.vocabulary, pool.counts), pool.classes, oracle, lift)
