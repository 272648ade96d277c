"""Trained ensembles: how they decide, and their files."""
