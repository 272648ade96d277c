"""What each setting of the learners and ensembles means, in a line."""

# By `owner.setting`, or by the setting alone where its owners agree.
_HINTS = {
    "pattern.words": "How many of each type's commonest words it keeps.",
    "crf.c1": "The L1 penalty. More of it drops more features.",
    "crf.c2": "The L2 penalty. More of it fits the training text less closely.",
    "crf.iterations": "The most steps of training.",
    "crf.algorithm": "The trainer. owlqn is the fastest, and the others are CRFsuite's.",
    "svm.c": "The cost of an error in training. More of it fits that text more closely.",
    "lr.c": "The inverse of the penalty. More of it fits the training text more closely.",
    "lr.iterations": "The most steps of training.",
    "dt.min_cases": "The fewest tokens in a leaf.",
    "dt.features": "How many of the most telling features the tree may use.",
    "encoder.hidden": "The width of the layers that are trained on your text.",
    "encoder.epochs": "Passes over the training text. A small corpus gets more.",
    "encoder.fine_tune": "Whether to train the pretrained layers too, which is much slower.",
    "whole_spans": "Whether to decide on whole names, and not token by token.",
    "o_weight": "More of it marks fewer names. With 0, it is chosen on held-out text.",
    "consistency": "How far a name's other mentions move the answer.",
    "rarity": "How much more the rare types count, where the tags are IO.",
    "lean": "Whether to mark more names, as suits text that is unlike the training text.",
    "shifted": "Whether to make the held-out text harder if it repeats the training text's names.",
    "dem.tests": "The most tests in the tree.",
    "dem.shrinkage": "How strongly a leaf is drawn towards its parent.",
    "dem.confidence": "The significance that a test needs. 0 stands for 0.05.",
    "dem.min_cases": "The fewest cases in a branch. With 0, it follows from the number of cases.",
    "shared": "Whether types learn from each other, where there are few tokens to learn from.",
    "neighbours": "How many similar cases the members are judged on.",
    **dict.fromkeys(["dem-plus.trees", "stack-plus.trees"], "The size of the forest that judges tokens."),
    **dict.fromkeys(["c45.confidence", "dem-paper.confidence"], "Less of it prunes the tree more."),
    **dict.fromkeys(["c45.min_cases", "dem-paper.min_cases"], "The fewest cases in a branch."),
    **dict.fromkeys(
        ["bag-reptree.iterations", "bag-forest.iterations", "bag-c45.iterations"],
        "How many samples of the cases are drawn and learned from.",
    ),
    "bag-forest.trees": "The size of each forest. 0 stands for 100, or fewer if the cases are very many.",
    "adaboost-c45.iterations": "The most rounds of boosting.",
}


def hint_for(owner: str, setting: str) -> str:
    return _HINTS.get(f"{owner}.{setting}") or _HINTS.get(setting, "")
