"""Results as HTML: one self-contained page for `run` and `eval`, and a card for notebooks."""
