"""The half of the app in which corpora are chosen, and runs are started and compared."""
