"""Learners: labelled documents in, a syntax tree out."""
