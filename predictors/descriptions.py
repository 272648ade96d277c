"""What each predictor, and each other column of a tree, means: a line each, for wherever they are shown."""

from collections.abc import Iterable

from dem.learners.panel import POOL

# A name that ends in a hyphen stands for a family, and {} for the type or tag that follows the hyphen.
DESCRIPTIONS = {
    "MCT": "Max confidence, token: the confidence in the likeliest class.",
    "DCT": "Difference of confidences, token: how far the likeliest class is ahead of the next.",
    "BD": "Binary distance: how far each token's highest confidence is from 0 or 1, over the sentence.",
    "DCS": "Difference of confidences, sentence: DCT over all the sentence's tokens.",
    "SNN": "How many of the sentence's tokens are tagged as in a name.",
    "SNP": "How many of the sentence's tokens are tagged as a person.",
    "SNO": "How many of the sentence's tokens are tagged as an organisation.",
    "SNL": "How many of the sentence's tokens are tagged as a place.",
    "SN-": "How many of the sentence's tokens are tagged as {}.",
    "SLD": "The share of the sentence's name tokens that its commonest type has.",
    "entropy": "How evenly the confidence is spread over the classes, in bits.",
    "span": "The confidence in the weakest tag of the token's name; outside names, in O.",
    "entity": "The confidence that the token is in a name of any type.",
    "elsewhere-": "The confidence in {} where the same word occurs nearby.",
    "before-": "The confidence in {} for the token before.",
    "after-": "The confidence in {} for the token after.",
    "guess": "The likeliest label other than O.",
}


def describe_predictor(name: str) -> str | None:
    """None for one that isn't built in."""
    family, hyphen, label = name.partition("-")
    if name not in DESCRIPTIONS and family + hyphen in DESCRIPTIONS:
        return DESCRIPTIONS[family + hyphen].format(label)
    return DESCRIPTIONS.get(name)


def column_terms(column: str, members: Iterable[str]) -> dict[str, str]:
    """The terms in a column's name, such as `pool` and `guess` in `pool.guess`, with their meanings."""
    members = list(members)
    if column in members:
        return {column: "What this learner says."}
    owners = [owner for owner in (*members, POOL) if column.startswith(f"{owner}.")]
    owner = max(owners, key=len, default="")
    name = column.removeprefix(f"{owner}.")
    terms = {POOL: "All the learners together: the mean of their confidences."} if owner == POOL else {}
    if description := describe_predictor(name):
        terms[name] = description
    return terms
