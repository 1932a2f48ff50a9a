"""Results in other libraries: pandas and spaCy. Each is an optional extra."""
