"""Text classifiers from a few labelled words and unlabelled documents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gefl.learn.estimator import GEClassifier
    from gefl.model.estimator import KeywordClassifier

__version__ = "0.3.0"
__all__ = ["GEClassifier", "KeywordClassifier"]

# Imported on first use, so that the command line starts without scikit-learn.
_HOMES = {"GEClassifier": "gefl.learn.estimator", "KeywordClassifier": "gefl.model.estimator"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'gefl' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
