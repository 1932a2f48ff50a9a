"""The standard library: rule modules and their word lists."""
