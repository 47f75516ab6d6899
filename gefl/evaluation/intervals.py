"""95% intervals for proportions, from a random sample that is drawn without replacement.

A sampled document has a weight: the number of documents that it stands for. With equal weights and
many documents, the intervals are Clopper and Pearson's. They narrow as the sample takes in more of
the documents, and a sample of everything is exact. docs/audit.md gives the sources.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, betaincinv

from gefl.support.arrays import Array

_TAIL = 0.025
_FEW_HITS = 2
"""Up to this many hits the mid-P bound covers too seldom, so the exact one takes its place."""
_ROUNDING = 1e-6


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    estimate: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


class WeightedCount(NamedTuple):
    """The number of documents of some kind, as a sample estimates it."""

    sampled: float
    total: float
    variance: float
    heaviest: float
    """The greatest weight that one more such document could have had."""

    @classmethod
    def of(cls, weights: Array, heaviest: float) -> "WeightedCount":
        return cls(len(weights), float(weights.sum()), float(weights @ (weights - 1)), heaviest)

    def with_one_more(self) -> "WeightedCount":
        """Allow for the unsampled documents that one more would have stood for (Fay and Feuer)."""
        unsampled = max(self.heaviest - 1, 0)
        variance = self.variance + self.heaviest * unsampled
        return WeightedCount(self.sampled, self.total + unsampled, variance, self.heaviest)

    @property
    def gamma(self) -> tuple[float, float]:
        """The shape and scale of the gamma distribution with the count's mean and variance."""
        scale = max(self.variance / self.total, _ROUNDING)
        return self.total / scale, scale


@dataclass(frozen=True)
class Domain:
    """A set of documents whose size is known, and the part of a sample that falls in it."""

    size: int
    inside: Array
    """(sample,) whether each sampled document is in the domain."""
    weights: Array
    """(sample,) each sampled document's weight."""
    heaviest: float
    """The greatest weight that a document of the domain can have."""

    @classmethod
    def whole(cls, size: int, weights: Array) -> "Domain":
        """All the documents."""
        everything = np.ones(len(weights), bool)
        return cls(size, everything, weights, math.inf).part(everything, size)

    @property
    def sampled(self) -> int:
        return int(np.count_nonzero(self.inside))

    def part(self, inside: Array, size: int) -> "Domain":
        """The documents of this domain that have some property.

        Args:
            inside: Whether each sampled document has the property.
            size: How many of the domain's documents have it.
        """
        weights = self.weights[inside := inside & self.inside]
        # If the weights fall short of the size, the sample may have missed a heavier document.
        missed = min(self.heaviest, size - float(weights.sum()))
        return Domain(size, inside, self.weights, max(float(weights.max(initial=1)), missed))

    def count(self, is_hit: Array) -> WeightedCount:
        return WeightedCount.of(self.weights[is_hit & self.inside], self.heaviest)

    def proportion(self, is_hit: Array) -> Estimate:
        """The share of the domain that has a property. Some of the domain must be sampled."""
        return proportion(*self.hits_and_misses(is_hit))

    def hits_and_misses(self, is_hit: Array) -> tuple[WeightedCount, WeightedCount]:
        """The counts with and without a property, scaled to add up to the domain's known size."""
        excess, is_hit = self.weights[self.inside] - 1, is_hit[self.inside]
        unsampled, stood_for = self.size - len(excess), float(excess.sum())
        scale = unsampled / stood_for if stood_for else 1
        weights, heaviest = 1 + scale * excess, 1 + min(scale * (self.heaviest - 1), unsampled)
        hits, misses = (WeightedCount.of(weights[own], heaviest) for own in (is_hit, ~is_hit))
        return hits, misses


def proportion(hits: WeightedCount, misses: WeightedCount) -> Estimate:
    """The share of the hits among hits and misses, of which at least one was sampled."""
    total = hits.total + misses.total
    low, high = _exact_low(hits, misses), 1 - _exact_low(misses, hits)
    return _in_whole_documents(hits.total / total, low, high, total)


def stratified_proportion(
    strata: Iterable[tuple[Domain, float]], is_hit: Array, exact: bool = False
) -> Estimate:
    """The post-stratified estimate: each stratum's rate, weighted by the stratum's known size.

    The strata's mid-P intervals are combined by squaring and adding (Zou, Huang and Zhang). Unlike
    a normal approximation, this allows for errors of a kind that the sample happens not to show.

    Args:
        strata: Each stratum, with a guess at its rate. The guess is used if none of the stratum
            was sampled, and the interval then allows any rate.
        is_hit: Whether each sampled document has the property.
        exact: Combine exact intervals instead. They are wider, but hold in small samples too.
    """
    total, count, below, above = 0, 0.0, 0.0, 0.0
    guessed, unsampled, lower_bound = 0.0, 0, _exact_low if exact else _mid_p_low
    for stratum, guess in strata:
        total += stratum.size
        if not stratum.sampled:
            guessed += stratum.size * guess
            unsampled += stratum.size
            continue
        hits, misses = stratum.hits_and_misses(is_hit)
        rate = hits.total / (hits.total + misses.total)
        count += stratum.size * rate
        below += (stratum.size * (rate - lower_bound(hits, misses))) ** 2
        above += (stratum.size * (1 - lower_bound(misses, hits) - rate)) ** 2
    low, high = count - math.sqrt(below), count + math.sqrt(above) + unsampled
    return _in_whole_documents((count + guessed) / total, low / total, high / total, total)


def clustered_proportion(hits: Array, trials: Array, domain: Domain) -> Estimate:
    """The share of hits among trials that come several to a document, and so are not independent.

    The interval is that of `proportion` at the effective sample size (Korn and Graubard).

    Args:
        hits: The number of hits in each sampled document.
        trials: The number of trials in each, not all 0 within the domain.
        domain: The documents that the estimate is about.
    """
    weights = domain.weights * domain.inside
    total, squares = float(weights @ trials), np.square(weights)
    rate = float(weights @ hits) / total
    variance = float(squares @ np.square(hits - rate * trials)) / total**2
    size = total**2 / float(squares @ (trials if variance else np.square(trials)))
    size = min(size, rate * (1 - rate) / variance) if variance else size
    weight = float(squares.sum() / weights.sum())
    counts = (
        WeightedCount(own, own * weight, own * weight * (weight - 1), domain.heaviest)
        for own in (rate * size, (1 - rate) * size)
    )
    return proportion(*counts)


def difference(first: Estimate, second: Estimate, correlation: float = 0) -> Estimate:
    """The second estimate less the first, with an interval made from theirs (Newcombe)."""

    def margin(one: float, other: float) -> float:
        return math.sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    change = second.estimate - first.estimate
    below = margin(second.estimate - second.low, first.high - first.estimate)
    above = margin(second.high - second.estimate, first.estimate - first.low)
    return Estimate(change, change - below, change + above)


def _in_whole_documents(estimate: float, low: float, high: float, size: float) -> Estimate:
    """Round the bounds outwards to whole documents, which matters when few are left unsampled."""
    if high - low < _ROUNDING:
        return Estimate(estimate, estimate, estimate)
    low, high = math.floor(low * size + _ROUNDING), math.ceil(high * size - _ROUNDING)
    return Estimate(estimate, min(max(low / size, 0), estimate), max(min(high / size, 1), estimate))


@lru_cache(maxsize=2**14)
def _exact_low(hits: WeightedCount, misses: WeightedCount) -> float:
    """The lower bound of the 95% interval for hits / (hits + misses), taking both as gamma."""
    misses = misses.with_one_more()
    if not (hits.total and misses.total and hits.variance + misses.variance):
        return hits.total and hits.total / (hits.total + misses.total)
    (hit_shape, hit_scale), (miss_shape, miss_scale) = hits.gamma, misses.gamma
    beta = float(betaincinv(hit_shape, miss_shape, _TAIL))
    return hit_scale * beta / (hit_scale * beta + miss_scale * (1 - beta))


@lru_cache(maxsize=2**14)
def _mid_p_low(hits: WeightedCount, misses: WeightedCount) -> float:
    """The lower bound of the 95% mid-P interval."""
    if hits.sampled <= _FEW_HITS or hits.heaviest <= 1:
        return _exact_low(hits, misses)
    pairs = [(hits, misses.with_one_more()), (hits.with_one_more(), misses)]
    gammas = [(*hit.gamma, *miss.gamma) for hit, miss in pairs if miss.total]

    def excess(rate: float) -> float:
        below = (betainc(a, b, t * rate / (t * rate + s * (1 - rate))) for a, s, b, t in gammas)
        return sum(below) / 2 - _TAIL

    return brentq(excess, 0, 1, xtol=1e-9)
