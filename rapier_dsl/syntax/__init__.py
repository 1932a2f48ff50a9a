"""What was written: the tree, its parser and its formatter."""
