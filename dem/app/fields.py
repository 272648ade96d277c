"""The fields of each half's forms, by their keywords. Messages name these in place of a command's flags."""

FIELDS = {
    "books": {"encoding": "Encoding of plain text"},
    "experiments": {
        "encoding": "Encoding",
        "column": "Column of tags",
        "mapping": "Rename types",
        "train": "Train on",
        "test": "Test on",
        "dev": "Development text",
        "adapt": "Adapt to",
        "learners": "Learners",
        "ensembles": "Ensembles",
        "settings": "Settings",
        "prune": "Drop the members and predictors that add least",
    },
}
