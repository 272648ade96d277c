"""Who is who: within a book against our model-made labels, and across dictionaries against PUA.

python -m benchmarks.who_is_who dev|test

The weights were fitted on the development stretches, so their figure flatters.
"""

import sys
from collections import Counter, defaultdict
from itertools import combinations

from benchmarks.labelled_books import books, labels, pua
from dem.books.people.mentions import mentions_of


def b_cubed(pairs):
    """The sums of precision and of recall over mentions, which are pairs of a true and a found person."""
    both, true, found = Counter(pairs), Counter(one for one, _ in pairs), Counter(one for _, one in pairs)
    return (
        sum(both[pair] / found[pair[1]] for pair in pairs),
        sum(both[pair] / true[pair[0]] for pair in pairs),
    )


def figures(precision, recall):
    return f"P {precision:.1%} R {recall:.1%} F1 {2 * precision * recall / (precision + recall):.1%}"


def within(split):
    totals, count = defaultdict(Counter), 0
    for stretch in labels("who_is_who", split):
        [book] = books([stretch["file"]]).values()
        spelling = {one.offset: one.form for one in mentions_of(book)}
        [book] = books([stretch["file"]], people=True).values()
        person = {one.offset: one.entity.person for one in mentions_of(book)}
        gold = {start: true for start, _, true in stretch["mentions"] if start in person}
        count += len(gold)
        for name, found in (("by spelling", spelling), ("--people", person)):
            precision, recall = b_cubed([(true, found[start]) for start, true in gold.items()])
            totals[name].update(precision=precision, recall=recall)
        print(f"{stretch['file'][:32]:34}{figures(precision / len(gold), recall / len(gold))}")
    for name, sums in totals.items():
        print(f"{count:,} mentions, {name}: {figures(sums['precision'] / count, sums['recall'] / count)}")


def across(split):
    rows = pua(split)
    tagged = books(sorted({row["book"] for row in rows}), people=True)
    found = {(file, one.line): one.person for file, book in tagged.items() for one in book.biographies}

    def pairs(person_of):
        groups = defaultdict(list)
        for row in rows:
            groups[person_of(row) or id(row)].append((row["book"], int(row["line"])))
        return {(a, b) for group in groups.values() for a, b in combinations(group, 2) if a[0] != b[0]}

    true, ours = (
        pairs(lambda row: row["person"]),
        pairs(lambda row: found.get((row["book"], int(row["line"])))),
    )
    right = len(true & ours)
    print(f"PUA, {len(true):,} pairs in two dictionaries: {figures(right / len(ours), right / len(true))}")


if __name__ == "__main__":
    within(sys.argv[1])
    across(sys.argv[1])
