"""A run's results, in memory and on disk."""
