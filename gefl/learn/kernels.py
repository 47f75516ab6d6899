"""Compiled loops over dense rows."""

import numpy as np

from gefl.support.arrays import Array
from gefl.support.compiled import compiled

kernel = compiled(fastmath={"contract", "reassoc"}, error_model="numpy")

# This floor keeps float32 probabilities clear of zero and of slow subnormal numbers.
_LOWEST_LOGIT = -40.0


def softmax(logits: Array) -> Array:
    """Each row as a distribution, in which no probability is exactly zero."""
    probabilities = _below_row_maximum(logits, _LOWEST_LOGIT)
    np.exp(probabilities, out=probabilities)  # NumPy's exp is vectorised, and numba's is not.
    _normalise_rows(probabilities)
    return probabilities


def log_softmax(logits: Array) -> tuple[Array, Array]:
    """The log probabilities, exact however small, and the probabilities."""
    log_probabilities = _below_row_maximum(logits, -np.inf)
    probabilities = np.exp(np.maximum(log_probabilities, _LOWEST_LOGIT))
    log_probabilities -= np.log(_normalise_rows(probabilities))
    return log_probabilities, probabilities


@kernel
def through_softmax(probabilities: Array, gradient: Array) -> Array:
    """Turn a gradient over probabilities, in place, into the gradient over their logits."""
    for row in range(gradient.shape[0]):
        mean = gradient.dtype.type(0)
        for c in range(gradient.shape[1]):
            mean += probabilities[row, c] * gradient[row, c]
        for c in range(gradient.shape[1]):
            gradient[row, c] = probabilities[row, c] * (gradient[row, c] - mean)
    return gradient


@kernel
def add_multiple(target: Array, multiple: float, source: Array) -> None:
    """Do `target += multiple * source` in one pass, with no temporary array."""
    flat_target, flat_source, factor = target.reshape(-1), source.reshape(-1), np.float32(multiple)
    for at in range(len(flat_target)):
        flat_target[at] += factor * flat_source[at]


@kernel
def _below_row_maximum(logits: Array, floor: float) -> Array:
    shifted = np.empty(logits.shape, logits.dtype)
    lowest = logits.dtype.type(floor)
    for row in range(logits.shape[0]):
        highest = logits[row, 0]
        for c in range(logits.shape[1]):
            highest = max(highest, logits[row, c])
        for c in range(logits.shape[1]):
            shifted[row, c] = max(logits[row, c] - highest, lowest)
    return shifted


@kernel
def _normalise_rows(values: Array) -> Array:
    totals = np.empty((values.shape[0], 1), values.dtype)
    for row in range(values.shape[0]):
        total = values.dtype.type(0)
        for c in range(values.shape[1]):
            total += values[row, c]
        for c in range(values.shape[1]):
            values[row, c] /= total
        totals[row, 0] = total
    return totals
