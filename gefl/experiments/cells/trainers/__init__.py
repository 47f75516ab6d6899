"""The trainers that a config can name."""

from gefl.experiments.cells.trainers import baselines, boosting, em, keywords, linear

__all__ = ["baselines", "boosting", "em", "keywords", "linear"]
