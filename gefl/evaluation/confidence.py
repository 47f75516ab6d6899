"""Whether a model's confidence can be believed, and whether it finds the easy documents."""

import numpy as np

from gefl.support.arrays import Array

_BINS = 10
_COVERAGES = {"accuracy_surest_25": 0.25, "accuracy_surest_50": 0.5, "accuracy_surest_75": 0.75}
CONFIDENCE_METRICS = ("calibration_error", *_COVERAGES, "surest_half_gain")


def confidence_metrics(confidence: Array, is_right: Array) -> dict[str, float]:
    """The calibration error is the mean gap between confidence and accuracy, in ten even bins."""
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    error = np.abs(np.bincount(bins, confidence - is_right)).sum() / len(confidence)
    surest = {name: _accuracy_at(share, confidence, is_right) for name, share in _COVERAGES.items()}
    gain = surest["accuracy_surest_50"] - float(is_right.mean())
    return {"calibration_error": float(error), **surest, "surest_half_gain": gain}


def _accuracy_at(coverage: float, confidence: Array, is_right: Array) -> float:
    """Equally confident documents count alike, since a corpus's order may follow its labels."""
    _, levels, sizes = np.unique(-confidence, return_inverse=True, return_counts=True)
    documents, right = np.cumsum([0, *sizes]), np.cumsum([0, *np.bincount(levels, is_right)])
    covered = coverage * len(confidence)
    return float(np.interp(covered, documents, right) / covered)
