"""How well a subject's years of birth and death are read: python -m benchmarks.life_years dev|test"""

import sys

from benchmarks.labelled_books import books, labels, pua
from dem.books.biographies.reading import find_biographies

SIGNS = {"~": "about", "<": "before", ">": "after"}


def biographies_of(file):
    [book] = books([file], dates=True).values()
    return list(find_biographies(book.passages, book.heading_of))


def is_right(date, label):
    """Empty where the label is, and otherwise one of its years, with the same qualifier."""
    if date is None or label is None:
        return date is None and label is None
    return any(
        date.year == int(one.lstrip("~<>")) and date.qualifier == SIGNS.get(one[0])
        for one in label.split("|")
    )


def main(split):
    records, rows = labels("biographies", split), pua(split)
    files = {record["file"] for record in records} | {row["book"] for row in rows}
    found = {(file, one.line): one for file in sorted(files) for one in biographies_of(file)}
    for field in ("died", "born"):
        dates = [getattr(found.get((one["file"], one["line"])), field, None) for one in records]
        right = sum(is_right(date, one.get(field)) for date, one in zip(dates, records, strict=True))
        print(f"{field}: right or rightly empty in {right / len(records):.1%} of {len(records)} biographies")
        pairs = [
            (getattr(found.get((row["book"], int(row["line"]))), field, None), int(row[field]))
            for row in rows
            if row[field].isdecimal()
        ]
        agree = [date.year == year for date, year in pairs if date]
        print(f"  right for {sum(agree) / len(pairs):.1%} of the {len(pairs):,} that PUA records")
        print(f"  and for {sum(agree) / len(agree):.1%} of the {len(agree):,} where both give one")


if __name__ == "__main__":
    main(sys.argv[1])
