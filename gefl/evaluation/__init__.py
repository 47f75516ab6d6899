"""How good a model and its keywords are: scores, calibration, diagnosis and audits."""
