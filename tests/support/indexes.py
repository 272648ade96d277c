"""Rounds of correcting an index, as a user with a spreadsheet would, checked against what each edit means."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import dem
from dem.books.index.carrying import table_rows
from dem.books.index.entries import Index
from dem.books.index.table import index_rows
from dem.books.pipeline import Pipeline
from dem.books.sources.files import BookFile
from dem.corpora.arabic.headings import name_key
from dem.corpora.formats import xlsx

TYPES = {"P": "PERS", "L": "LOC", "O": "ORG"}
_DISPENSABLE = ("count", "confidence", "pages", "candidates", "books", "located_by")


def marked(text, source=""):
    """Names are written as [Lمكة]."""
    passage, entities, removed = dem.Passage(re.sub(r"\[.|]", "", text), source=source), [], 0
    for name in re.finditer(r"\[(.)(.*?)]", text):
        start = name.start() - removed
        entities.append(passage.entity(start, start + len(name[2]), TYPES[name[1]], 0.9))
        removed += 3
    return passage.with_entities(entities)


def books_of(passages, pipeline=None):
    """Passages that are already tagged, through the stages."""
    tagged = ((BookFile(path=Path(one.source), name=one.source), one) for one in passages)
    return [book.in_memory() for book in (pipeline or Pipeline(list(TYPES.values()))).books(tagged)]


@dataclass
class Round:
    passages: list
    rows: list  # of its index, as dictionaries
    notes: list
    mentions: list  # for each row, its mentions as (passage, start, end)

    @property
    def edits(self):
        return int(re.search(r"of the ([\d,]+) rows", self.notes[0])[1].replace(",", ""))

    def row(self, name, label=None):
        [row] = [row for row in self.rows if row["name"] == name and label in (None, row["label"])]
        return row

    def counts(self):
        return {(row["name"], row["label"]): row["count"] for row in self.rows if row["count"]}

    def by_mention(self):
        return {mention: row for row, own in zip(self.rows, self.mentions, strict=True) for mention in own}


def corrected(book, names=None, places=None):
    pipeline = Pipeline(list(TYPES.values()), names=names, places=places)
    books = books_of(book, pipeline)
    passages, index = [passage for one in books for passage in one.passages], Index(books)
    header, *cells = index_rows(index, pipeline)
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    spans = [(number, e.start, e.end) for number, passage in enumerate(passages) for e in passage.entities]
    own = table_rows(index.entries(), index, pipeline.corrector)
    entries = iter(sorted((row.entry for row in own), key=lambda entry: index.order(entry.label, entry.name)))
    mentions = [[] if row["count"] is None else [spans[n] for n in next(entries).mentions] for row in rows]
    return Round(passages=passages, rows=rows, notes=pipeline.notes(), mentions=mentions)


def saved(rows, path, delimiter=","):
    columns = list(dict.fromkeys(column for row in rows for column in row)) or ["name"]
    table = [columns, *([row.get(column) for column in columns] for row in rows)]
    if path.suffix == ".xlsx":
        with path.open("wb") as file:
            xlsx.write(table, file)
    else:
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(table)
    return path


def saved_again(rows, folder, random, dispensable=_DISPENSABLE):
    """Sorted, without some columns, with rounded or comma decimals, and with dates made of pages."""
    dropped = [column for column in dispensable if random.random() < 0.3]
    rows = [{column: cell for column, cell in row.items() if column not in dropped} for row in rows]
    random.shuffle(rows)
    decimals, delimiter = random.choice([None, 2, 3]), random.choice(",;\t")
    for row in rows:
        for column in ("latitude", "longitude"):
            if isinstance(row.get(column), float):
                cell = f"{row[column]:.{decimals}f}" if decimals else str(row[column])
                row[column] = cell.replace(".", ",") if delimiter == ";" else cell
        if row.get("pages") and random.random() < 0.5:
            row["pages"] = "12-Jan"
    return saved(rows, folder / random.choice(["again.csv", "again.xlsx"]), delimiter)


def edit(last, random, count):
    """Its rows with some edited, and for each of those, what its mentions' row must then hold."""
    rows = [dict(row) for row in last.rows]
    bearers = Counter(name_key(row["name"]) for row in rows if row["count"] is not None)
    free = [n for n, row in enumerate(rows) if row["count"] and bearers[name_key(row["name"])] == 1]
    free = [number for number in free if "always" not in (rows[number]["rule"] or "")]
    random.shuffle(free)
    free.sort(key=lambda n: random.random() > 0.5 or (rows[n]["count"] < 3 and not rows[n]["located_by"]))
    expected = {}
    while free and len(expected) < count:
        number = free.pop(0)
        row, fresh = rows[number], str(random.randrange(10**9))
        others = [n for n in free if rows[n]["label"] == row["label"] and rows[n]["located_by"] != "user"]
        other = next((n for n in others if rows[n]["label"] == "LOC" or not rows[n]["id"]), None)
        kind = random.choice(["never", "retype", "rename", "id", "merge", "list", "point", "clear"])
        is_plain = row["found_as"] == f"{row['label']}: {row['name']}" and row["located_by"] != "user"
        if kind == "never":
            row["rule"], expected[number] = "never", None
        elif kind == "retype":
            row["label"] = random.choice([label for label in TYPES.values() if label != row["label"]])
            expected[number] = {"label": row["label"], "name": row["name"]}
        elif kind == "id" and row["label"] != "LOC":
            row["id"] = f"Q{fresh}"
            expected[number] = {"id": row["id"], "name": row["name"]}
        elif kind == "merge" and other is not None:
            free.remove(other)
            row["name"] = rows[other]["name"]
            expected[number] = {"name": row["name"], "label": row["label"]}
            expected[other] = {"name": row["name"], "label": row["label"]}
        elif kind == "list" and other is not None and is_plain and not row["id"] and "books" not in row:
            free.remove(other)
            rows[other]["spellings"] += f"; {row['name']}"
            expected[number] = {"name": rows[other]["name"]}
            expected[other] = {"name": rows[other]["name"]}
        elif kind == "point" and row["label"] == "LOC":
            row["latitude"], row["longitude"] = -random.randrange(1, 80) - 0.25, random.randrange(80) + 0.5
            expected[number] = {
                "latitude": row["latitude"],
                "longitude": row["longitude"],
                "located_by": "user",
            }
        elif kind == "clear" and row["label"] == "LOC" and row["latitude"] is not None:
            row["id"] = row["latitude"] = row["longitude"] = None
            expected[number] = {"latitude": None, "id": None, "located_by": "user", "rule": "unlocated"}
        else:
            row["name"] = f"اسم {fresh}"
            expected[number] = {"name": row["name"], "label": row["label"]}
    return rows, expected


def check_edits(last, new, expected):
    """Each edit did what it says, and every other mention is as it was."""
    rows = new.by_mention()
    for number, (old, mentions) in enumerate(zip(last.rows, last.mentions, strict=True)):
        # Where a place lies depends on the others, and its entry gathers the gazetteer's names for it.
        kept = (
            ("label",) if old["label"] == "LOC" and old["located_by"] != "user" else ("label", "name", "id")
        )
        wanted = expected.get(number, {column: old[column] for column in kept})
        for mention in mentions:
            held = rows.get(mention) and {column: rows[mention][column] for column in wanted or ["name"]}
            assert held == wanted, (old, rows.get(mention))
    assert all(rows[mention]["rule"] == "always" for mention in rows.keys() - last.by_mention().keys())


def check_rounds(book, folder, random, places=None, rounds=3, edits=3, always=()):
    first = last = corrected(book, places=places)
    rows = [row for row in first.rows if random.random() < 0.8]
    unedited = corrected(
        book, saved_again(rows, folder, random, (*_DISPENSABLE, "located_as", "rule")), places
    )
    assert (unedited.passages, unedited.rows, unedited.edits) == (first.passages, first.rows, 0)

    for number in range(rounds):
        rows, expected = edit(last, random, edits)
        new = corrected(book, saved_again(rows, folder, random), places)
        check_edits(last, new, expected)
        if not number:
            added = [{"name": name, "label": "PERS", "rule": "always"} for name in always]
            added.append({"name": "غائب بن غائب", "label": "ORG"})
            edited = " ".join(row["found_as"] for row in new.rows if row not in first.rows)
            added = [row for row in added if row["name"] not in edited.replace("ى", "ي")]
            new = corrected(book, saved([*new.rows, *added], folder / "added.csv"), places)
        again = corrected(book, saved_again(new.rows, folder, random), places)
        assert again.passages == new.passages
        assert again.rows == new.rows
        assert again.row("غائب بن غائب")["count"] == 0 and "(غائب بن غائب)" in again.notes[1]
        last = again

    undone = [row for row in last.rows if row in first.rows and row["count"]]
    assert corrected(book, saved(undone, folder / "undone.csv"), places).rows == first.rows
    return last
