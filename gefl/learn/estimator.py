"""GE-FL as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, Self, get_args

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, check_scalar, validate_data

from gefl.learn.fit import DEFAULT_STOPPING, NotConvergedWarning, as_features, fit_linear
from gefl.learn.lbfgs import Stopping
from gefl.learn.linear import LinearModel
from gefl.learn.terms import generalized_expectation
from gefl.support.arrays import Array
from gefl.text.constraint_weights import ConstraintWeighting, constraint_weights

_NO_Y = "fit never reads y"
EXPECTED_FAILED_CHECKS = {
    "check_classifiers_classes": f"{_NO_Y}: the classes are the positions in the targets",
    "check_classifiers_one_label": f"{_NO_Y}, so it cannot learn that there is only one class",
    "check_classifiers_train": f"{_NO_Y}, so it cannot learn to reproduce it",
    "check_classifiers_regression_target": f"{_NO_Y}, so it does not refuse a continuous one",
    "check_classifier_not_supporting_multiclass": f"{_NO_Y}, so it does not count its classes",
    "check_supervised_y_2d": f"{_NO_Y}, so it does not warn of its shape",
    "check_supervised_y_no_nan": f"{_NO_Y}, in which unlabelled rows may well be NaN",
}
"""The checks that cannot apply, for the `expected_failed_checks` of `check_estimator`."""


class GEClassifier(ClassifierMixin, BaseEstimator):
    """Multinomial logistic regression trained from labelled features and unlabelled rows.

    Minimises the sum over constrained columns k of KL(targets[k] || mean prediction for the rows
    that have k), plus a Gaussian prior on the weights and the intercept.

    Args:
        targets: A mapping from a column's number to a distribution over the classes.
        variance: Of the Gaussian prior.
        weighting: "presence" or "count": how much a row counts toward a column's mean prediction.
        tol: Stop when five iterations lower the objective by under this share each.
        max_iter: Stop after so many iterations, with a `ConvergenceWarning`.

    Attributes:
        coef_: (classes, features) weights, also for two classes.
        intercept_: (classes,) intercepts.
        classes_: 0, 1, ... in the order of the distributions.
        objective_: The objective's value when the fit ended.
        n_iter_: How many iterations the fit took.
        converged_: Whether the objective had settled.
        unmatched_: The constrained columns that no row has, which were ignored.
    """

    def __init__(
        self,
        targets: Mapping[int, Sequence[float]] | None = None,
        variance: float = 1.0,
        weighting: ConstraintWeighting = "presence",
        tol: float = DEFAULT_STOPPING.tolerance,
        max_iter: int = DEFAULT_STOPPING.max_iterations,
    ) -> None:
        self.targets = targets
        self.variance = variance
        self.weighting = weighting
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: Any, y: None = None) -> Self:
        """Fit on a sparse or dense matrix. `y` is ignored."""
        self._check_settings()
        X = as_features(validate_data(self, X, accept_sparse="csr", dtype=np.float32))
        columns, targets = self._checked_targets()
        holders = constraint_weights(sparse.csr_array(X[:, columns]), self.weighting)
        if (holders.data < 0).any():
            raise ValueError("weighting='count' needs constrained columns with no negative value.")
        self.unmatched_ = columns[holders.sum(axis=0) == 0]
        if len(self.unmatched_):
            warnings.warn(
                f"No row has the constrained columns {self.unmatched_.tolist()}.", stacklevel=2
            )

        rows = np.flatnonzero(np.diff(holders.indptr))  # The other rows have no gradient.
        terms = [generalized_expectation(holders[rows], targets)]
        stopping = Stopping(self.tol, self.max_iter)
        with warnings.catch_warnings(action="ignore", category=NotConvergedWarning):
            fit = fit_linear(X[rows], targets.shape[1], terms, self.variance, stopping)
        if not fit.converged:
            message = f"No convergence in {fit.iterations} iterations. Raise max_iter or scale X."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        self.classes_ = np.arange(targets.shape[1])
        self.coef_, self.intercept_ = fit.weights.T, fit.intercept
        self.objective_, self.n_iter_ = fit.objective, fit.iterations
        self.converged_ = fit.converged
        return self

    def decision_function(self, X: Any) -> Array:
        """(rows, classes) logits; for two classes, the log odds of the second."""
        X = self._checked_input(X)
        logits = LinearModel(self.coef_.T, self.intercept_).logits(X)
        return logits[:, 1] - logits[:, 0] if len(self.classes_) == 2 else logits

    def predict_proba(self, X: Any) -> Array:
        """(rows, classes) probabilities, in the order of `classes_`."""
        X = self._checked_input(X)
        return LinearModel(self.coef_.T, self.intercept_).predict_proba(X)

    def predict(self, X: Any) -> Array:
        """The most probable class of each row."""
        return self.predict_proba(X).argmax(axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = False
        tags.classifier_tags.multi_class = self._n_classes() > 2
        return tags

    def _n_classes(self) -> int:
        first = next(iter(self.targets.values()), ()) if isinstance(self.targets, Mapping) else ()
        return max(2, np.size(first))

    def _checked_input(self, X: Any) -> Any:
        check_is_fitted(self, "coef_")
        return validate_data(self, X, accept_sparse="csr", reset=False)

    def _check_settings(self) -> None:
        if not 0 < check_scalar(self.variance, "variance", Real) < np.inf:
            raise ValueError(f"variance must be positive and finite, not {self.variance}.")
        check_scalar(self.tol, "tol", Real, min_val=0)
        check_scalar(self.max_iter, "max_iter", Integral, min_val=1)
        if self.weighting not in get_args(ConstraintWeighting):
            raise ValueError(f"weighting must be 'presence' or 'count', not {self.weighting!r}.")

    def _checked_targets(self) -> tuple[Array, Array]:
        if not self.targets:
            raise ValueError("targets must map at least one column to a class distribution.")
        n_classes = self._n_classes()
        for column, target in self.targets.items():
            if not (isinstance(column, Integral) and 0 <= column < self.n_features_in_):
                raise ValueError(
                    f"targets names column {column!r}, but X has {self.n_features_in_} feature(s)."
                )
            if np.shape(target) != (n_classes,):
                raise ValueError(f"targets[{column}] must list {n_classes} probabilities.")
            if not (min(target) >= 0 and abs(sum(target) - 1) <= 0.011):  # .33 three times will do
                raise ValueError(f"targets[{column}] must be non-negative and sum to 1.")
        columns = sorted(self.targets)
        targets = np.array([self.targets[column] for column in columns], np.float64)
        return np.array(columns), targets / targets.sum(axis=1, keepdims=True)
