"""Corrections through Flask's client, of a book that is already tagged. Jobs run in this process."""

import csv
import json
import re
from itertools import count
from types import SimpleNamespace

import pytest

from dem.app.books import library, log, snapshot, tables, work
from dem.app.folder import open_folder
from dem.app.site import make_site
from tests.support.indexes import marked, saved

PLACES = """id,name,spellings,lat,lon
h,حلب,الشهباء,36.2,37.1
t1,طرابلس,,34.4,35.8
t2,طرابلس,,32.9,13.2
"""
TEXT = [
    "خرج [Pزيد بن عمرو] من [Lحلب] إلى [Lقلعة حلب]\nثم نزل [Lبقلعة حلب] ومر [Lبحلب] ثم [Lالشهباء]",
    "وسار [Pخالد بن سعيد] و[Pبكر بن وائل] من [Lحلب] إلى [Lطرابلس] ثم أقام [Lبطرابلس] ثم ترك [Lطرابلس]",
]


class Bench:
    def __init__(self, path):
        self.folder, self._jobs = open_folder(path, {"books": tables.STEPS}), count(1)
        (path / "places.csv").write_text(PLACES, encoding="utf-8")
        passages = [marked(text) for text in TEXT]
        found, types = library.save_found(self.folder, passages), json.dumps(["LOC", "MISC", "PERS"])
        with self.folder.writing() as db:
            library.set_setting(db, "places", "places.csv")
            db.execute(
                "INSERT INTO books VALUES (1, 'a.txt', 'a.txt', '', NULL, 'utf-8', 'arabic', ?, ?, '[]', 0)",
                (types, found),
            )
        self.client = make_site(self.folder).test_client()
        self.run(work.refresh)

    def run(self, job, *arguments):
        job(
            SimpleNamespace(folder=self.folder, number=next(self._jobs), progress=lambda *_: None), *arguments
        )

    def post(self, path, **form):
        return self.client.post(f"/books/{path}", data=form, headers={"Accept": "application/json"}).json

    def all(self, query):
        with snapshot.latest(self.folder) as shown:
            return shown.all(query)

    def at(self, text):
        return self.all(f"SELECT * FROM mentions WHERE text = '{text}' ORDER BY start")[0]

    def mark(self, text, shorter=0, **form):
        mention = self.at(text)
        return self.post("1/1/name", start=mention["start"] + shorter, end=mention["end"], **form)

    def edit(self, text, action, **form):
        assert "error" not in self.post(f"1/name/{self.at(text)['start']}", action=action, **form)

    def entries(self):
        """As they are shown at once, which the pipeline must bear out."""
        query = "SELECT name, label, count, latitude FROM entries WHERE count AND label != 'PERS'"
        shown = {tuple(row.values()) for row in self.all(query)}
        self.run(work.refresh)
        assert {tuple(row.values()) for row in self.all(query)} == shown
        return shown

    def history(self):
        with self.folder.reading() as db:
            lines = log.history(db, 0, 100)
        return {re.sub("[\u2066\u2068\u2069“”]", "", line["summary"]): line["id"] for line in lines}

    def drop_index(self, changes):
        self.run(work.write_download, "index.csv", {"index": True, "to": "csv"})
        [path] = library.directory(self.folder, "downloads").glob("*/index.csv")
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row | changes.get(row["name"], {}) for row in csv.DictReader(file)]
        saved(rows, self.folder.root / "edited.xlsx")
        self.run(work.import_table, "edited.xlsx", "edited.xlsx")


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def aleppo(bench):
    return {entry for entry in bench.entries() if "طرابلس" not in entry[0]}


@pytest.mark.parametrize("latitude", [36.2, 30])
def test_all_like_it_changes_one_name_of_an_entry(bench, latitude):
    if latitude == 30:
        bench.edit("حلب", "locate", latitude=30, longitude=31)
    assert aleppo(bench) == {("حلب", "LOC", 6, latitude)}
    answer = bench.mark("قلعة حلب", all="yes")
    assert answer["summary"].endswith(": 2 mentions") and aleppo(bench) == {("حلب", "LOC", 4, latitude)}
    bench.post("undo", line=answer["line"])
    bench.mark("حلب", label="ORG", all="yes")
    assert "Changed every حلب from Place to Group: 3 mentions" in bench.history()
    bench.run(work.refresh)
    assert [row["text"] for row in bench.all("SELECT text FROM mentions WHERE label = 'ORG'")] == [
        *("حلب", "بحلب", "حلب")
    ]
    assert sum(count for _, label, count, at in aleppo(bench) if (label, at) == ("LOC", latitude)) == 3


def test_a_name_is_taken_out_of_its_entry_and_namesakes_are_set_apart(bench):
    bench.edit("حلب", "locate", latitude=30, longitude=31)
    bench.edit("حلب", "take_out", name="قلعة حلب")
    assert aleppo(bench) == {("حلب", "LOC", 4, 30), ("قلعة حلب", "LOC", 2, 30)}
    bench.edit("قلعة حلب", "locate", latitude=1, longitude=2)
    bench.edit("طرابلس", "locate", latitude=34.4, longitude=35.8)
    bench.edit("طرابلس", "set_apart", mention=f"1-{bench.at('بطرابلس')['start']}", name="طرابلس")
    assert ("طرابلس", "LOC", 1, None) in bench.entries()
    bench.edit("بطرابلس", "locate", latitude=32.9, longitude=13.2)
    bench.edit("طرابلس", "set_apart", mention=f"1-{bench.at('طرابلس')['start']}", name="طرابلس")
    bench.mark("بطرابلس", label="LOC")
    rest = {("حلب", "LOC", 4, 30), ("قلعة حلب", "LOC", 2, 1), ("طرابلس", "LOC", 1, 34.4)}
    assert bench.entries() == {*rest, ("طرابلس", "LOC", 2, 32.9)}
    assert "Moved قلعة حلب from 30, 31 to 1, 2" in bench.history()
    bench.drop_index({"طرابلس": {"name": "أطرابلس"}})
    bench.mark("بطرابلس")
    assert {("أطرابلس", "LOC", 1, 32.9), ("أطرابلس", "LOC", 1, 34.4)} < bench.entries()


def test_corrections_are_undone_one_by_one_after_the_index_has_come_back(bench):
    query = (
        "SELECT text, entry, name, died, latitude FROM mentions JOIN entries ON entry = key ORDER BY start"
    )
    first = bench.all(query)
    merged = {"one": bench.at("بكر بن وائل")["entry"], "other": bench.at("خالد بن سعيد")["entry"]}
    bench.post("compare", action="merge", **merged)
    bench.edit("زيد بن عمرو", "describe", name="زيد بن عمرو", died="90")
    bench.edit("حلب", "locate", unlocate="1")
    bench.edit("طرابلس", "set_apart", mention=f"1-{bench.at('بطرابلس')['start']}", name="الغرب")
    bench.mark("الشهباء", all="yes")
    bench.mark("بحلب")
    earlier = bench.history()
    assert "Changed زيد بن عمرو: year of death from none to 90" in earlier
    bench.drop_index({})
    assert "Took in edited.xlsx, which has no edits, to keep its identifiers" in bench.history()
    bench.drop_index({"طرابلس": {"name": "أطرابلس"}})
    assert "Took in edited.xlsx, with 1 edited row" in bench.history()
    for line in earlier.values():
        assert "Undid" in bench.post("undo", line=line)["summary"]
    bench.run(work.refresh)
    now = bench.all(query)
    assert [one for one in now if "طرابلس" not in one["text"]] == first[:-3]
    assert {one["name"] for one in now[-3:]} == {"أطرابلس"}


def test_a_tab_undoes_its_own_and_redoing_keeps_the_order(bench):
    first, second = (bench.mark("الشهباء", label=label)["line"] for label in ("ORG", "PERS"))
    other = bench.mark("بحلب")["line"]
    assert "in this tab" in bench.post("undo")["error"]
    assert [bench.post("undo", line=[first, second])["undone"] for _ in range(2)] == [second, first]
    assert "Redo that first" in bench.post("redo", line=second)["error"]
    assert all("Redid" in bench.post("redo", line=line)["summary"] for line in (first, second))
    assert bench.at("الشهباء")["label"] == "PERS" and "nothing" in bench.post("redo", line=first)["error"]
    assert bench.client.get("/books/corrections").text.count(">Undo<") == 3
    assert bench.post("undo", line=other)["undone"] == other


def test_the_reader_has_fixed_keys_and_numbered_lines(bench):
    page = bench.client.get("/books/1/1").text
    assert re.findall(r"<bdi>(\w+)</bdi> <kbd>", page) == ["Place", "Group", "Person", "MISC"]
    assert re.findall(r'data-line="\d+">(\w+)', page) == ["خرج", "وسار"]
    assert bench.client.get("/books/1/?part=99").location.endswith("/1/1")
    assert bench.client.get("/books/1/?line=1").status_code == 302
