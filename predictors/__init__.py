"""Pure functions from a prediction to one number a token or a sentence."""
