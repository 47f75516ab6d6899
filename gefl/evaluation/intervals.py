"""95% intervals for proportions, from a simple random sample that is drawn without replacement.

Each is narrowed by the finite-population correction, so a sample of everything is exact.
docs/audit.md gives the sources.
"""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import bdtrc, betaincinv

from gefl.support.arrays import Array

_TAIL = 0.025
_FEW = 2
"""Up to this many hits the mid-P bound covers too seldom, so the exact one takes its place."""


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    estimate: float
    low: float
    high: float


class Stratum(NamedTuple):
    """A part of a population, and what the sample shows of it."""

    population: int
    sampled: int
    hits: int
    guess: float
    """Stands in for its rate if none of it was sampled; the interval then allows any rate."""


@lru_cache(maxsize=2**14)
def proportion(hits: float, sampled: float, fraction: float = 0) -> Estimate:
    """A proportion with Clopper and Pearson's interval.

    Args:
        hits: How many of the sample have the property.
        sampled: The size of the sample, above 0.
        fraction: The share of the population that was sampled.
    """
    misses = sampled - hits
    low = float(betaincinv(hits, misses + 1, _TAIL)) if hits > 0 else 0.0
    high = float(betaincinv(hits + 1, misses, 1 - _TAIL)) if misses > 0 else 1.0
    rate, narrowing = hits / sampled, math.sqrt(1 - fraction)
    return Estimate(rate, rate - narrowing * (rate - low), rate + narrowing * (high - rate))


def clustered_proportion(hits: Array, trials: Array, fraction: float = 0) -> Estimate:
    """The share of hits among trials that come several to a document, and so are not independent.

    The interval is that of `proportion` at the effective sample size (Korn and Graubard).

    Args:
        hits: The number of hits in each sampled document.
        trials: The number of trials in each, not all 0.
        fraction: The share of the documents that were sampled.
    """
    total = float(trials.sum())
    rate = float(hits.sum()) / total
    variance = float(np.square(hits - rate * trials).sum()) / total**2
    size = min(total, rate * (1 - rate) / variance) if variance else int(np.count_nonzero(trials))
    return proportion(rate * size, size, fraction)


def stratified_proportion(strata: Iterable[Stratum]) -> Estimate:
    """The post-stratified estimate: each stratum's rate, weighted by the stratum's known size.

    The strata's mid-P intervals are combined by squaring and adding (Zou, Huang and Zhang). Unlike
    a normal approximation, this allows for errors of a kind that the sample happens not to show.
    """
    total, count, below, above = 0, 0.0, 0.0, 0.0
    for population, sampled, hits, guess in strata:
        rate = hits / sampled if sampled else guess
        weight = population * (population - sampled)
        total += population
        count += population * rate
        below += weight * (rate - _mid_p_low(hits, sampled)) ** 2
        above += weight * (1 - _mid_p_low(sampled - hits, sampled) - rate) ** 2
    low, high = max(count - math.sqrt(below), 0), min(count + math.sqrt(above), total)
    return Estimate(count / total, low / total, high / total)


@lru_cache(maxsize=2**14)
def _mid_p_low(hits: int, sampled: int) -> float:
    """The rate at which more hits, or with half the weight just as many, are 2.5% likely."""
    if hits <= _FEW:
        return proportion(hits, sampled).low if hits else 0.0

    def excess(rate: float) -> float:
        return (bdtrc(hits - 1, sampled, rate) + bdtrc(hits, sampled, rate)) / 2 - _TAIL

    return brentq(excess, 0, 1)
