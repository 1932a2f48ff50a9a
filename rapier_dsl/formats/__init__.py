"""Readers for the files that users bring, behind one `read`, and writers for results."""

from rapier_dsl.formats.native import from_dict, to_dict
from rapier_dsl.formats.reading import read

__all__ = ["from_dict", "read", "to_dict"]
