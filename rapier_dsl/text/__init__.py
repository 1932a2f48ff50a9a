"""Documents as columns of tokens, and what can be asked of a token."""
