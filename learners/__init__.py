"""Taggers that are fitted on a corpus and give a confidence for every label of every token."""
