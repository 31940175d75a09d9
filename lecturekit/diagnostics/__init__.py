"""Verdicts on any scikit-learn estimator."""
