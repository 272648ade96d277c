"""The words of Arabic names that change with grammatical case or with the scribe."""

from dem.corpora.arabic.spelling import normalise

NOMINATIVES = {"ابي": "أبو", "ابا": "أبو", "بني": "بنو", "ذي": "ذو", "ذا": "ذو"}  # by normal form
_ONE_FORM = {word: normalise(form) for word, form in NOMINATIVES.items()} | {"ابن": "بن", "ابنه": "بنت"}
KINSHIP = frozenset([*_ONE_FORM, *_ONE_FORM.values(), "ام", "ال"])  # normal forms; a name follows each


def name_form(word: str) -> str:
    """The normal form, with أبي as أبو, بني as بنو and ابن as بن."""
    normal = normalise(word)
    return _ONE_FORM.get(normal, normal)
