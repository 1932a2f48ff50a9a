"""The default learner: a short list of weighted rules."""
