"""Going back to a stored run's held-out predictions: ablations, and tables for Weka."""
