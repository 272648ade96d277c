"""The accuracy of the built-in word-class tagger on a Universal Dependencies file.

python -m benchmarks.word_classes ar_pud-ud-test.conllu
"""

import sys
from pathlib import Path

from sklearn.metrics import classification_report

from dem.corpora.arabic import wordclass

CLASSES = {
    wordclass.NOUN: "NOUN PROPN ADJ",
    wordclass.VERB: "VERB AUX",
    wordclass.PARTICLE: "ADP CCONJ SCONJ PART ADV",
    wordclass.PRONOUN: "PRON DET",
    wordclass.NUMBER: "NUM",
    wordclass.PUNCTUATION: "PUNCT SYM",
    wordclass.FOREIGN: "X",
}


def main() -> None:
    class_of = {tag: name for name, tags in CLASSES.items() for tag in tags.split()}
    rows = [line.split("\t") for line in Path(sys.argv[1]).read_text(encoding="utf-8").split("\n")]
    words = [row for row in rows if row[0].isdigit()]
    gold, found = [class_of[row[3]] for row in words], [wordclass.word_class(row[1]) for row in words]
    print(classification_report(gold, found, digits=3, zero_division=0))


if __name__ == "__main__":
    main()
