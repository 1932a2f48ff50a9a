"""What a tree means: imports, names, checks and lowering to a program."""
