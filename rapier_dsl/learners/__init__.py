"""Learners: labelled documents in, a syntax tree out."""

from rapier_dsl.learners.learning import learn

__all__ = ["learn"]
