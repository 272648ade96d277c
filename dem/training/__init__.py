"""From users' options and corpora to fitted learners and ensembles."""
