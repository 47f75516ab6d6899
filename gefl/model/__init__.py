"""The trained classifier: training, its file, the estimator, explanations and suggestions."""
