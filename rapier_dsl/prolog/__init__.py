"""Rules as logic programs, in and out."""
