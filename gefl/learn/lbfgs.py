"""L-BFGS for loss(XW) + |W|² / (2 variance), with two products of X in each iteration.

Logits are linear in the step length and the prior is quadratic, so the line search needs none.
"""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gefl.learn.damping import Damping
from gefl.learn.kernels import add_multiple
from gefl.learn.spaces import Space
from gefl.learn.terms import Term
from gefl.support.arrays import Array

_MEMORY = 7
_WINDOW = 5  # Progress is judged over several iterations, since L-BFGS often speeds up again.
_SUFFICIENT_DECREASE = 1e-4
_CURVATURE = 0.9
_MAX_TRIAL_STEPS = 40
_RESOLUTION = 1e-4


@dataclass(frozen=True)
class Stopping:
    """When the optimiser stops."""

    tolerance: float = 2e-4
    """Stop when the last five iterations lowered the objective by under this share each."""
    max_iterations: int = 1000


class Minimum(NamedTuple):
    """Where the optimiser stopped. `vector` is in the form of the space that it searched."""

    vector: Array
    objective: float
    iterations: int
    converged: bool


class _Step(NamedTuple):
    length: float
    objective: float
    logits: Array
    logit_gradient: Array


class _Correction(NamedTuple):
    move: Array
    gradient_change: Array
    curvature: float


def minimise(
    space: Space,
    damping: Damping,
    loss: Term,
    shape: tuple[int, int],
    variance: float,
    stopping: Stopping,
) -> Minimum:
    """Minimise the loss plus the Gaussian prior, from zero weights.

    Args:
        space: Holds the documents, and the form that vectors of weights take.
        damping: The preconditioner.
        loss: A function of the logits.
        shape: (documents, classes), the shape of the logits.
        variance: Of the Gaussian prior.
        stopping: When to stop.
    """
    logits = np.zeros(shape, np.float32)
    objective, logit_gradient = loss(logits)
    gradient = space.from_documents(logit_gradient)
    weights = np.zeros_like(gradient)
    corrections: deque[_Correction] = deque(maxlen=_MEMORY)
    objectives = [objective]

    while len(objectives) <= stopping.max_iterations:
        direction = _direction(space, damping, gradient, corrections)
        step = _line_search(space, loss, variance, weights, logits, objective, gradient, direction)
        if step is None and corrections:
            corrections.clear()  # The curvature may be stale, so try the plain gradient.
            continue
        if step is None:  # No lower point shows in float32, so this is the minimum or it is stuck.
            last_gain = objectives[-2] - objective if len(objectives) > 1 else math.inf
            # For a convex loss, no more than this is left to gain.
            gain_left = variance * space.dot(gradient, gradient) / 2
            settled = min(last_gain, gain_left) <= _RESOLUTION * max(1, abs(objective))
            return Minimum(weights, objective, len(objectives) - 1, converged=settled)

        move = np.multiply(direction, step.length, out=direction)
        weights += move
        logits, objective = step.logits, step.objective
        previous, gradient = gradient, space.from_documents(step.logit_gradient)
        add_multiple(gradient, 1 / variance, weights)
        change = np.subtract(gradient, previous, out=previous)
        if (curvature := space.dot(move, change)) > 0:
            corrections.append(_Correction(move, change, curvature))

        objectives.append(objective)
        if len(objectives) > _WINDOW:
            gain = (objectives[-1 - _WINDOW] - objective) / _WINDOW
            if gain <= stopping.tolerance * abs(objective):
                return Minimum(weights, objective, len(objectives) - 1, converged=True)
    return Minimum(weights, objective, stopping.max_iterations, converged=False)


def _direction(
    space: Space, damping: Damping, gradient: Array, corrections: deque[_Correction]
) -> Array:
    """The two-loop recursion; the downhill unit vector when there is no history."""
    direction = -gradient
    multiples = []
    for move, change, curvature in reversed(corrections):
        multiples.append(space.dot(move, direction) / curvature)
        add_multiple(direction, -multiples[-1], change)
    damping.apply(direction)
    if corrections:
        _, change, curvature = corrections[-1]
        scale = (space.dot(change, change) - damping.reduction(change)) / curvature
    else:
        scale = math.sqrt(max(space.dot(direction, direction), 0))
    if 0 < scale < math.inf:
        direction /= scale
    for move, change, curvature in corrections:
        add_multiple(direction, multiples.pop() - space.dot(change, direction) / curvature, move)
    return direction


def _line_search(
    space: Space,
    loss: Term,
    variance: float,
    weights: Array,
    logits: Array,
    objective: float,
    gradient: Array,
    direction: Array,
) -> _Step | None:
    """A step that meets the weak Wolfe conditions, else one that lowers the objective, or None."""
    first_slope = space.dot(gradient, direction)
    if not -math.inf < first_slope < 0:
        return None
    logit_direction = space.logits(direction)
    prior = space.dot(weights, weights) / (2 * variance)
    prior_slope = space.dot(weights, direction) / variance
    prior_curvature = space.dot(direction, direction) / variance

    best, too_short, too_long, length = None, 0.0, math.inf, 1.0
    for _ in range(_MAX_TRIAL_STEPS):
        trial_logits = logits.copy()
        add_multiple(trial_logits, length, logit_direction)
        value, logit_gradient = loss(trial_logits)
        value += prior + length * (prior_slope + length * prior_curvature / 2)
        if value < objective + _SUFFICIENT_DECREASE * length * first_slope:
            best, too_short = _Step(length, value, trial_logits, logit_gradient), length
            slope = float(np.vdot(logit_gradient, logit_direction))
            if slope + prior_slope + length * prior_curvature >= _CURVATURE * first_slope:
                break
        else:
            too_long = length
        length = 3 * length if too_long == math.inf else too_short + 0.3 * (too_long - too_short)
    return best
