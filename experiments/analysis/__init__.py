"""Statistics and tables over named predictions."""
