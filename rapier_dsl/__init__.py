"""A rule language for getting facts out of text."""
