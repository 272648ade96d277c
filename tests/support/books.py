"""A small book, and a model whose tags are known in advance because it only looks names up."""

import json

import dem

NAMES = {
    "PERS": ["أحمد", "أحمد بن حنبل", "زيد", "محمد", "مالك بن أنس", "أبو بكر", "بكر", "عمرو"],
    "LOC": ["مكة", "بغداد", "المدينة"],
    "ORG": ["بنو تميم"],
}
BOOK = """######OpenITI#

#META# 010.AuthorNAME\t:: زيد
#META#Header#End#

### | ذكر مكة
# قال مالك بن
~~أنس: نزل أبو بكر بمكة، ثم لقي أحمد PageV01P007
~~بن ms012 حنبل (ببغداد).
# وقال لأبي بكر رجل من بني تميم %~% في المدينة
PageV02P001
# ورجع زيد إلى مكة
"""


def lookup_model(folder):
    for label, names in NAMES.items():
        (folder / f"{label}.txt").write_text("\n".join(names), encoding="utf-8")
    settings = {"gazetteer": {"lists": str(folder)}}
    model = dem.train("sample", learners="gazetteer", ensembles="vote", settings=settings)
    model.save(folder.with_suffix(".dem"))
    return folder.with_suffix(".dem")


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def content(corpus):
    return [(list(sentence.tokens), [tuple(span) for span in sentence.spans]) for sentence in corpus]
