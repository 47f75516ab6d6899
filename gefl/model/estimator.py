"""The text classifier as a scikit-learn estimator."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gefl.corpora.documents import as_text
from gefl.encoder.choice import AUTO, NO_ENCODER
from gefl.encoder.record import EncoderRecord
from gefl.encoder.runtime import Embed
from gefl.methods.registry import DEFAULT_METHOD
from gefl.model.alarms import model_alarms
from gefl.model.model_file import Destination, load_model, save_model
from gefl.model.suggestions import Suggestions
from gefl.model.text_model import Predictions
from gefl.model.training import Training, train
from gefl.supervision.knowledge import SEPARATOR, catch_all_of, classes_of, indicators
from gefl.supervision.labels import training_labels
from gefl.supervision.missing_words import missing_words_warning
from gefl.supervision.words import Words, read_words, words_from_mapping
from gefl.support.arrays import Array
from gefl.support.errors import GeflError

_UNLABELLED = "-1"


class KeywordClassifier(ClassifierMixin, BaseEstimator):
    """Classifies raw text, trained from keywords and unlabelled texts.

    Args:
        keywords: A dict from class to words, laid out as a YAML words file; a list of class
            names; or a words file's path.
        method: 'auto' or 'ge-fl'.
        use_labels: Learn from `y` too. It is off by default, so cross-validation leaks no labels.
        encoder: 'auto', 'none', a name on the hub, a folder, or a function from texts to vectors.
        multi_label: Give a text any number of classes. Predictions are then indicator matrices.

    Attributes:
        classes_: The sorted classes, in the order of the columns of `predict_proba`.
        model_: The `TextModel`.
    """

    classes_: Array

    def __init__(
        self,
        keywords: Mapping[Any, Any] | list[str] | str | PathLike[str] | Words,
        method: str = DEFAULT_METHOD,
        use_labels: bool = False,
        encoder: str | Embed | None = AUTO,
        multi_label: bool = False,
    ) -> None:
        self.keywords = keywords
        self.method = method
        self.use_labels = use_labels
        self.encoder = encoder
        self.multi_label = multi_label

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Train on the texts `X`. With `use_labels`, None, NaN, '' or -1 in `y` is no label."""
        texts, words = _strings(X), self._words()
        names = classes_of(words, self.multi_label)
        values = self._class_values(names)
        self._set_classes(names, values)
        if not self.multi_label and _are_codes(y, self.classes_):
            self.classes_ = np.arange(len(names))
        known = self._known_labels(y, len(texts), words, names) if self.use_labels else {}
        training = train(
            texts,
            words,
            self.method,
            known,
            encoder=self.encoder or NO_ENCODER,
            multi_label=self.multi_label,
        )
        self.model_ = replace(training.model, class_values=values)
        self._training, self._labels, self._asked = training, known, set[int]()
        for alarm in model_alarms(training):
            warnings.warn(alarm, stacklevel=2)
        if training.foreign:
            warnings.warn(self.model_.describe_foreign(training.foreign), stacklevel=2)
        if warning := missing_words_warning(words, self.model_.vocabulary, self.model_.boilerplate):
            warnings.warn(warning, stacklevel=2)
        return self

    def suggest_documents(self, top: int = 20) -> Array:
        """The positions of the `top` training texts whose labels would teach most, best first."""
        training = self._fitted_here()
        suggestions = Suggestions(training.counted)
        suggestions.learn_from(training, training.predictions.probabilities)
        positions = [document.row for document in suggestions.documents(top)]
        self._asked.update(positions)
        return np.array(positions, int)

    def add_labels(self, positions: Iterable[int], y: Any) -> Self:
        """Correct the model with the labels of some training texts. Earlier labels stay.

        Args:
            positions: The texts' positions in the `X` of `fit`.
            y: A label for each, written as for `fit`.
        """
        training, rows, model = self._fitted_here(), [int(row) for row in positions], self.model_
        if outside := [row for row in rows if not 0 <= row < training.counts.shape[0]]:
            raise GeflError(f"The training texts have no position {outside[0]}.")
        given = self._known_labels(y, len(rows), model.words, model.classes)
        labels = self._labels | {rows[at]: label for at, label in given.items()}
        self._training = training.with_labels(labels, self._asked)
        self._labels = labels
        self.model_ = replace(self._training.model, class_values=model.class_values)
        return self

    def predict_proba(self, X: Iterable[str]) -> Array:
        """(texts, classes). Equal for a text with no known word; with several labels, 0."""
        return self._predictions(X).probabilities[:, self._order]

    def predict(self, X: Iterable[str]) -> Array:
        """Each text's class; with several labels, a (texts, classes) matrix of 0 and 1.

        A text with no known word gets the catch-all, or else the class that the model favours
        before it reads a word, with a warning. `has_known_words` tells which texts those are.
        """
        predictions, model = self._predictions(X), self.model_
        if model.multi_label:
            return predictions.chosen[:, self._order].astype(int)
        catch_all, favourite = catch_all_of(model.words), model.scorer.linear.intercept.argmax()
        default = model.classes.index(catch_all) if catch_all else favourite
        if unknown := np.count_nonzero(~predictions.known):
            warnings.warn(
                f"{unknown:,} texts have no known word, and get '{model.classes[default]}'. "
                "has_known_words tells which.",
                stacklevel=2,
            )
        best = np.where(predictions.known, predictions.best, default)
        return self.classes_[np.argsort(self._order)[best]]

    def score(self, X: Iterable[str], y: Any, sample_weight: Any = None) -> float:
        """The accuracy; with several labels, the share of the texts that get just their classes."""
        if self.multi_label:
            texts, model = _strings(X), self.model_
            known = self._known_labels(y, len(texts), model.words, model.classes)
            labels = [known.get(row, "") for row in range(len(texts))]
            X, y = texts, indicators(labels, model.classes)[:, self._order]
        return float(super().score(X, y, sample_weight))

    def has_known_words(self, X: Iterable[str]) -> Array:
        """(texts,) false where the model can make nothing of a text."""
        return self._predictions(X).known

    def save(self, path: Destination) -> None:
        """Write the model file that the commands use, to a path or a binary file."""
        check_is_fitted(self, "model_")
        save_model(self.model_, path)

    @classmethod
    def load(cls, path: Destination, encoder: Embed | None = None) -> Self:
        """Read what `save` or `gefl train` wrote.

        Args:
            path: A path, or a binary file.
            encoder: The function that the model was trained with, if it still needs it.
        """
        model = load_model(path)
        if encoder and model.encoder:
            model = replace(model, encoder=EncoderRecord("", function=encoder))
        choice = encoder or (model.encoder and model.encoder.name) or AUTO
        classifier = cls(model.words, model.method, encoder=choice, multi_label=model.multi_label)
        classifier.model_ = model
        classifier._set_classes(model.classes, model.class_values)
        return classifier

    def __getstate__(self) -> dict[str, Any]:
        # A pickle must not carry the training texts away.
        return {
            name: value for name, value in super().__getstate__().items() if name != "_training"
        }

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = False
        tags.classifier_tags.multi_label = self.multi_label
        return tags

    def _fitted_here(self) -> Training:
        check_is_fitted(self)
        if not hasattr(self, "_training"):
            raise GeflError("A loaded model does not hold its training texts. Call fit first.")
        return self._training

    def _words(self) -> Words:
        if isinstance(self.keywords, Words):
            return self.keywords
        if isinstance(self.keywords, Mapping):
            return words_from_mapping(self.keywords)
        if isinstance(self.keywords, list | tuple):
            return words_from_mapping({name: [] for name in self.keywords})
        if not isinstance(self.keywords, str | PathLike):
            raise GeflError("keywords must map classes to words, or be the path of a words file.")
        return read_words(Path(self.keywords))

    def _class_values(self, names: tuple[str, ...]) -> tuple[Any, ...]:
        """The model knows classes as strings; callers get back their own numbers."""
        keys = self.keywords if isinstance(self.keywords, Mapping | list | tuple) else ()
        own = {as_text(k): np.array(k).item() for k in keys if isinstance(k, Real | np.bool_)}
        if len(keys) == 1 and [*own.values()] == [1]:  # 1 against the rest, which is 0
            own = dict.fromkeys(names, type(own.copy().popitem()[1])(0)) | own
        return tuple(own[name] for name in names) if own.keys() >= set(names) else ()

    def _set_classes(self, names: tuple[str, ...], values: tuple[Any, ...]) -> None:
        classes = np.array(values or names)
        self._order = np.argsort(classes)
        self.classes_ = classes[self._order]

    def _known_labels(
        self, y: Any, n_texts: int, words: Words, names: tuple[str, ...]
    ) -> dict[int, str]:
        if y is None:
            return {}
        ordered = [names[number] for number in self._order]
        if self.multi_label and (joined := _joined_labels(y, ordered)) is not None:
            if len(joined) != n_texts:
                raise GeflError(f"{n_texts} texts but {len(joined)} rows of labels.")
            return {row: label for row, label in enumerate(joined) if label is not None}
        name_of = {_UNLABELLED: ""} | dict(zip(_strings(self.classes_), ordered, strict=True))
        if len(labels := [name_of.get(label, label) for label in _strings(y)]) != n_texts:
            raise GeflError(f"{n_texts} texts but {len(labels)} labels. Use None for no label.")
        return training_labels(labels, words, "y", warnings.warn, self.multi_label)

    def _predictions(self, X: Iterable[str]) -> Predictions:
        check_is_fitted(self)
        return self.model_.predict(_strings(X))


def _joined_labels(y: Any, classes: list[str]) -> list[str | None] | None:
    """From indicators or from lists of classes; None if `y` holds a string for each text."""
    if isinstance(y, pd.DataFrame) and not isinstance(y.columns, pd.RangeIndex):
        if sorted(headings := _strings(y.columns)) != sorted(classes):
            raise GeflError(f"The columns of y must be the classes {classes}, not {headings}.")
        y = y.iloc[:, [headings.index(name) for name in classes]]
    y = y.toarray() if sparse.issparse(y) else y
    rows = y.to_numpy().tolist() if isinstance(y, pd.DataFrame) else y
    if not any(isinstance(row, list | tuple | set | np.ndarray) for row in rows):
        return None
    if any(isinstance(cell, str) for row in rows if row is not None for cell in row):
        return [None if row is None else SEPARATOR.join(row) for row in rows]
    if any(row is None or len(row) != len(classes) for row in rows):
        raise GeflError(f"y must have a column of 0 and 1 for each of {classes}.")
    return [SEPARATOR.join(compress(classes, row)) if min(row) >= 0 else None for row in rows]


def _are_codes(y: Any, classes: Array) -> bool:
    """Whether `y` numbers the sorted classes from 0, as scikit-learn's ensembles pass it on."""
    if not (isinstance(y, np.ndarray) and y.dtype.kind in "iu" and y.ndim == 1):
        return False
    given, codes = set(y.tolist()) - {-1}, set(range(len(classes)))
    own = set(_strings(classes))
    return given <= codes and not set(map(str, given)) <= own and classes.dtype.kind != "b"


def _strings(values: Any) -> list[str]:
    """From a list, array, Series, generator or single column. Missing values become ''."""
    shape = getattr(values, "shape", ())
    if isinstance(values, str | bytes | Mapping) or shape[1:] not in ((), (1,)):
        raise GeflError("Expected one text for each document. Give a list or a single column.")
    cells = np.asarray(values, dtype=object).ravel() if shape else values
    return [as_text(None if cell is pd.NA else cell) for cell in cells]
