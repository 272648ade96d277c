"""The bench: folds, cached predictions, scores, statistics, grids and reports."""
