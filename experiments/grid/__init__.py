"""Experiments: a file that describes many runs, the running of them, and their summary."""
