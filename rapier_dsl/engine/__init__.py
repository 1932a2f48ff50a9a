"""The interpreter: matching, joining, scoring and selecting."""
