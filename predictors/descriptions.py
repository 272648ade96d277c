"""What each predictor, and each other column of a tree, means: a line each, for wherever they are shown."""

import re
from collections.abc import Collection, Iterable

from dem.learners.panel import POOL

STACK = "stack"  # the owner of the columns that are measured on its chances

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
    "SNT": "How many of the sentence's tokens are tagged as each type.",
    "SLD": "The share of the sentence's name tokens that its commonest type has.",
    "entropy": "How evenly the confidence is spread over the classes, in bits.",
    "span": "The confidence in just this candidate name. For a token, that in the weakest tag of its name.",
    "entity": "The confidence that the token is in a name of any type.",
    "elsewhere-": "The confidence in {} where the same word occurs nearby.",
    "before-": "The confidence in {} for the token before.",
    "after-": "The confidence in {} for the token after.",
    "guess": "The likeliest label other than O.",
    "type": "The candidate's type.",
    "stack": "The candidate's chance by the static stack, which weighs the learners' votes and confidences.",
    "chance": "The chance that the candidate is a name.",
    "competence": "The lead of this learner's F1 over the best other's, on held-out text like this.",
    "opening": "The confidence that a name of the candidate's type opens at its first word.",
    "beyond": "The confidence that the candidate goes on past its end.",
    "before": "The confidence in the candidate's type for the token before it.",
    "after": "The confidence in the candidate's type for the token after it.",
    "elsewhere": "The confidence in the candidate's type where its words occur nearby.",
    "repeats": "The chance of the same name where it is a candidate again nearby.",
    "mentions": "How many other mentions the candidate's rarest word has, up to 20.",
    "neighbours": "How far the words beside the candidate are taken for names where they occur nearby.",
    "previous": "How far the word before the candidate is taken for a name where it occurs nearby.",
    "next": "How far the word after the candidate is taken for a name where it occurs nearby.",
    "nearby": "The confidence in the candidate's type over the hundred tokens on each side.",
    "margin": "How far the candidate is ahead of the best one that overlaps it.",
    "agreement": "How many learners propose the candidate.",
    "length": "The candidate's length in tokens.",
}

_OWNERS = {
    POOL: "All the learners together: the mean of their confidences.",
    STACK: "The static stack, which weighs the learners' votes and confidences alike in every text.",
}
_TESTED_COLUMN = re.compile(r"^(?:\|   )*(\S+) (?:=|<=|>) ", re.MULTILINE)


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
        return {column: "What this learner says: a label, or whether it proposes the candidate."}
    owners = [owner for owner in (*members, *_OWNERS) if column.startswith(f"{owner}.")]
    owner = max(owners, key=len, default="")
    name = column.removeprefix(f"{owner}.")
    terms = {owner: _OWNERS[owner]} if owner in _OWNERS and owner not in members else {}
    if description := describe_predictor(name):
        terms[name] = description
    return terms


def tested_columns(outline: str) -> list[str]:
    return sorted(set(_TESTED_COLUMN.findall(outline)))


def tree_terms(outline: str, members: Collection[str]) -> dict[str, str]:
    """Those of all the columns that a tree's outline tests."""
    terms: dict[str, str] = {}
    for column in tested_columns(outline):
        terms |= column_terms(column, members)
    return terms
