"""The trainers that a config can name. A new one is a function with `@trainer` above it."""

from gefl.experiments.cells.trainers import boosting, em, keywords, linear
from gefl.experiments.cells.trainers.registry import TRAINERS

__all__ = ["TRAINERS", "boosting", "em", "keywords", "linear"]
