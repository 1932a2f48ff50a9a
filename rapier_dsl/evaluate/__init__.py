"""Scoring, folds and learning curves."""
