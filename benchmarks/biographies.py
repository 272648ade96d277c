"""How well the entries of dictionaries are found and read: python -m benchmarks.biographies dev|test"""

import sys
import time
from collections import Counter, defaultdict

from benchmarks.labelled_books import books, labels
from dem.books.biographies.author import AUTHOR
from dem.books.biographies.reading import find_biographies
from dem.corpora.arabic.name_parts import words_of_name
from dem.corpora.arabic.names import name_form
from dem.corpora.arabic.spelling import rough_stem

PARTS = ("ism", "fathers", "kunya", "laqab", "nisbas", "known_as")
PLACES = ("origin", "lived", "travelled", "died_in")
PEOPLE = ("teachers", "students")


def key(name):
    """The same for a name with and without clitics, and in any case."""
    words = words_of_name(name)
    if words and words[0][0] in "وبل" and name_form(words[0][1:]) in ("ابو", "بن"):
        words[0] = words[0][1:]
    return tuple(rough_stem(name_form(word)) for word in words)


def found_items(biography, field):
    """Each as its offsets in the book, if it is a mention, and its text."""
    parts = biography.parts
    names = {
        "ism": [parts.ism] if parts.ism else [],
        "fathers": parts.fathers,
        "kunya": parts.kunyas,
        "laqab": parts.laqabs,
        "nisbas": parts.nisbas,
        "known_as": biography.known_as,
    }
    if field in names:
        return [((0, 0), name) for name in names[field]]
    relations = [biography.died_in] if field == "died_in" else getattr(biography, field)
    # The labels hold only named people, so they say nothing of the author.
    mentions = [relation.mention for relation in relations if relation and relation.name != AUTHOR]
    return [(offsets(one), one.text) for one in mentions]


def offsets(mention):
    return tuple(map(int, mention.id.rpartition(":")[2].split("-"))) if mention.id else (0, 0)


def is_same(labelled, found):
    """A father may be labelled with his kunya or laqab, and found by his ism alone."""
    is_titled = key(labelled)[:1] == key("أبو") or key("الدين")[0] in key(labelled)
    return key(labelled) == key(found) or (is_titled and key(labelled)[-len(key(found)) :] == key(found))


def unmatched(found, labelled):
    """A name is right if it overlaps a labelled one or is the same name. Each is matched once."""
    wrong, missed = [], list(labelled)
    for (start, end), name in found:
        overlapping = [one for one in missed if start < one[0][1] and one[0][0] < end]
        matches = overlapping or [one for one in missed if is_same(one[1], name)]
        if matches:
            missed.remove(matches[0])
        else:
            wrong.append(((start, end), name))
    return wrong, missed


def compared(records, passages_of, biographies_of):
    """For each field of each labelled entry: its record, the field, and the right, wrong and missed."""
    for file, passages in passages_of.items():
        text = "".join(passage.prose for passage in passages if passage.length)
        by_line = {biography.line: biography for biography in biographies_of[file]}
        for record in (record for record in records if record["file"] == file):
            biography, entry = by_line.get(record["line"]), [((record["start"], record["start"] + 60), "")]
            if "skip" in record:
                yield record, "entries", 0, entry if biography else [], []
                continue
            yield record, "entries", int(bool(biography)), [], [] if biography else entry
            for field in (*PARTS, *PLACES, *PEOPLE):
                labelled = [((start, end), text[start:end]) for start, end in record.get(field, [])]
                wrong, missed = unmatched(found_items(biography, field) if biography else [], labelled)
                yield record, field, len(labelled) - len(missed), wrong, missed


def print_scores(comparisons):
    counts = defaultdict(Counter)
    for record, field, right, wrong, missed in comparisons:
        rows = [field]
        if field in PEOPLE:
            rows += ["teachers and students", f"  in {record['file'].split('.')[1]}"]
        for row in rows:
            counts[row].update(right=right, wrong=len(wrong), missed=len(missed))
    print(f"{'':32}labelled  precision  recall     F1")
    for row, count in counts.items():
        found, labelled = count["right"] + count["wrong"], count["right"] + count["missed"]
        shares = count["right"] / (found or 1), count["right"] / (labelled or 1)
        f1 = 2 * count["right"] / (found + labelled or 1)
        print(f"{row:32}{labelled:8}{shares[0]:11.1%}{shares[1]:8.1%}{f1:7.1%}")


def main(split):
    records = labels("biographies", split)
    tagged = books(sorted({record["file"] for record in records}), dates=True)
    passages_of = {file: book.passages for file, book in tagged.items()}
    began = time.process_time()
    biographies_of = {file: find_biographies(book.passages, book.heading_of) for file, book in tagged.items()}
    seconds = time.process_time() - began
    print_scores(compared(records, passages_of, biographies_of))
    words = sum(len(passage.prose.split()) for passages in passages_of.values() for passage in passages)
    print(f"{sum(map(len, biographies_of.values())):,} biographies, {words / seconds:,.0f} words a second")


if __name__ == "__main__":
    main(sys.argv[1])
