"""The text classifier as a scikit-learn estimator."""

import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gefl.corpora.documents.table import as_text
from gefl.methods.registry import DEFAULT_METHOD
from gefl.model.model_file import load_model, save_model
from gefl.model.text_model import Predictions
from gefl.model.training import train
from gefl.supervision.labels import training_labels
from gefl.supervision.missing_words import missing_words_warning
from gefl.supervision.words import Words, read_words, words_from_mapping
from gefl.support.arrays import Array
from gefl.support.errors import GeflError


class KeywordClassifier(ClassifierMixin, BaseEstimator):
    """Classifies raw text, trained from keywords and unlabelled texts.

    Parameters
    ----------
    keywords : a dict from class to words, laid out as a YAML words file; or a words file's path
    method : a name in `gefl.methods.registry.METHODS`
    use_labels : learn from `y` too. Off by default, so that cross-validation leaks no labels.

    Attributes
    ----------
    classes_ : the sorted classes, in the order of the columns of `predict_proba`
    model_ : the `TextModel`
    """

    def __init__(
        self,
        keywords: Mapping[Any, Any] | str | PathLike[str] | Words,
        method: str = DEFAULT_METHOD,
        use_labels: bool = False,
    ) -> None:
        self.keywords = keywords
        self.method = method
        self.use_labels = use_labels

    def fit(self, X: Iterable[str], y: Iterable[Any] | None = None) -> Self:
        """With `use_labels`, None, NaN or '' in `y` marks an unlabelled text."""
        texts, words = _strings(X), self._words()
        labels = _strings(y) if self.use_labels and y is not None else [""] * len(texts)
        if len(labels) != len(texts):
            raise GeflError(f"{len(texts)} texts but {len(labels)} labels. Use None for no label.")
        known = training_labels(labels, words, "y", warnings.warn)
        self.model_ = train(texts, words, self.method, known).model
        if warning := missing_words_warning(words, self.model_.vocabulary):
            warnings.warn(warning, stacklevel=2)
        self._set_classes()
        return self

    def predict_proba(self, X: Iterable[str]) -> Array:
        """Uniform for a text with no known word."""
        return self._predictions(X).probabilities[:, self._order]

    def predict(self, X: Iterable[str]) -> Array:
        """A text with no known word gets the first class; `has_known_words` tells which do."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def has_known_words(self, X: Iterable[str]) -> Array:
        return self._predictions(X).known

    def save(self, path: str | PathLike[str]) -> None:
        check_is_fitted(self)
        save_model(self.model_, Path(path))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """From a file that `save` or `gefl train` wrote. Its classes are strings."""
        model = load_model(Path(path))
        classifier = cls(model.words, model.method)
        classifier.model_ = model
        classifier._set_classes()
        return classifier

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = False
        return tags

    def _words(self) -> Words:
        if isinstance(self.keywords, Words):
            return self.keywords
        if isinstance(self.keywords, Mapping):
            return words_from_mapping(self.keywords)
        if not isinstance(self.keywords, str | PathLike):
            raise GeflError("keywords must map classes to words, or be the path of a words file.")
        return read_words(Path(self.keywords))

    def _set_classes(self) -> None:
        """The model knows classes as strings; callers get back their own keys, such as 0 and 1."""
        keys = self.keywords if isinstance(self.keywords, Mapping) else ()
        originals = {as_text(key): key for key in keys}
        classes = np.array([originals.get(name, name) for name in self.model_.classes])
        self._order = np.argsort(classes)
        self.classes_ = classes[self._order]

    def _predictions(self, X: Iterable[str]) -> Predictions:
        check_is_fitted(self)
        return self.model_.predict(_strings(X))


def _strings(values: Any) -> list[str]:
    """From a list, array, Series, generator or single column. Missing values become ''."""
    shape = getattr(values, "shape", ())
    if isinstance(values, str | bytes | Mapping) or shape[1:] not in ((), (1,)):
        raise GeflError("Expected one text for each document. Give a list or a single column.")
    cells = np.asarray(values, dtype=object).ravel() if shape else values
    return [as_text(None if cell is pd.NA else cell) for cell in cells]
