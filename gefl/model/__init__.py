"""The text classifier: its methods, saving, scoring, explanations and word suggestions."""
