"""The books and records that dates, biographies and who is who are measured on."""

import csv
import hashlib
import json
import os
import re
from collections import Counter
from pathlib import Path

from joblib import Memory

import dem
from dem.books.pipeline import Pipeline
from dem.books.sources.files import find_sources
from dem.models.finding import with_entities

DATA = Path(os.environ["DEM_DATA"])
_MODEL = Path(dem.__file__).with_name("models") / "arabic.dem"
_memory = Memory(Path(os.environ.get("DEM_CACHE", ".cache")) / "benchmarks", verbose=0)


def labels(name, split):
    """The records of labels/NAME.jsonl."""
    lines = (Path(__file__).with_name("labels") / f"{name}.jsonl").read_text().splitlines()
    return [record for record in map(json.loads, lines) if record["split"] == split]


def pua(split):
    """Its first names go to "dev" and "test" by turns, from the commonest down."""
    with (DATA / "pua" / "biographies.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    first_names = {row["person"]: re.split(" بنت? |،", row["name"])[0] for row in rows}
    counts = Counter(first_names[row["person"]] for row in rows)
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    wanted = set(ranked[("dev", "test").index(split) :: 2])
    return [row for row in rows if first_names[row["person"]] in wanted]


def path_of(file):
    return next(DATA.glob(f"*/{file}"))


@_memory.cache
def _names(file, model_checksum):
    passages = dem.tag_book("arabic", path_of(file), jobs=1).passages
    return [
        (number, one.start, one.end, one.label, one.confidence)
        for number, passage in enumerate(passages)
        for one in passage.entities
    ]


def tagged(files):
    """The books' passages with the names that `arabic` finds, which are cached."""
    checksum = hashlib.sha256(_MODEL.read_bytes()).hexdigest()
    for file in files:
        [source] = find_sources([str(path_of(file))], None, "utf-8")
        for passage in with_entities(list(source.passages()), _names(file, checksum)):
            yield source, passage


def books(files, **options):
    """As `dem tag` has them with these options, by their files' names."""
    pipeline = Pipeline(["PERS", "LOC", "ORG"], **options)
    return {book.file.path.name: book.in_memory() for book in pipeline.books(tagged(files))}
