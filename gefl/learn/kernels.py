"""The inner loops of training. numba compiles them on first use and keeps the result on disk."""

from itertools import pairwise

import numpy as np
from numba import njit

from gefl.support.arrays import Array, Matrix
from gefl.support.threads import thread_count, thread_map

kernel = njit(cache=True, nogil=True, fastmath={"contract", "reassoc"}, error_model="numpy")

_WORK_PER_THREAD = 1_000_000  # multiplications; for fewer, waking a thread costs more than it saves
_LOWEST_LOGIT = -40.0  # keeps float32 probabilities clear of zero and of slow subnormal numbers


def multiply(matrix: Matrix | Array, block: Array) -> Array:
    """`matrix @ block` for a narrow block, bit for bit the same on any number of threads."""
    if isinstance(matrix, np.ndarray):
        return matrix @ block
    block = np.ascontiguousarray(block)
    product = np.empty((matrix.shape[0], block.shape[1]), block.dtype)
    # Unsigned indices spare numba its test for negative ones.
    columns = matrix.indices.view(f"u{matrix.indices.itemsize}")

    def multiply_part(rows: tuple[int, int]) -> None:
        start, stop = rows
        starts = matrix.indptr[start : stop + 1]
        _multiply_rows(starts, columns, matrix.data, block, product[start:stop])

    parts = min(thread_count(), 1 + matrix.nnz * block.shape[1] // _WORK_PER_THREAD)
    cuts = [matrix.indptr.searchsorted(np.int32(matrix.nnz // parts * i)) for i in range(1, parts)]
    thread_map(multiply_part, list(pairwise([0, *cuts, len(product)])))
    return product


def softmax(logits: Array) -> Array:
    probabilities = _below_row_maximum(logits, _LOWEST_LOGIT)
    np.exp(probabilities, out=probabilities)  # numpy's exp is vectorised, numba's is not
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
    """target += multiple * source, in one pass and with no temporary."""
    flat_target, flat_source, factor = target.reshape(-1), source.reshape(-1), np.float32(multiple)
    for at in range(len(flat_target)):
        flat_target[at] += factor * flat_source[at]


@kernel
def _multiply_rows(starts: Array, columns: Array, values: Array, block: Array, out: Array) -> None:
    for row in range(out.shape[0]):
        total = out[row]
        for c in range(len(total)):
            total[c] = 0
        at, stop = np.int64(starts[row]), np.int64(starts[row + 1])
        while at + 4 <= stop:  # four entries at once, so that `total` is stored a quarter as often
            b0, b1 = block[columns[at]], block[columns[at + 1]]
            b2, b3 = block[columns[at + 2]], block[columns[at + 3]]
            v0, v1, v2, v3 = values[at], values[at + 1], values[at + 2], values[at + 3]
            for c in range(len(total)):
                total[c] += v0 * b0[c] + v1 * b1[c] + v2 * b2[c] + v3 * b3[c]
            at += 4
        for last in range(at, stop):
            b0, v0 = block[columns[last]], values[last]
            for c in range(len(total)):
                total[c] += v0 * b0[c]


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
