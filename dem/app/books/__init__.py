"""The Books half of the app: reading, correcting and downloading, over the book pipeline."""
