"""Properties of correcting an index, over random books and random edits."""

from random import Random

import pytest

from dem.corpora.errors import DemError
from tests.support.books import write
from tests.support.indexes import check_rounds, corrected, marked, saved, saved_again

NAMES = {
    "P": "زيد|زيدا|بكر|علي|على|ربيعة|أبو بكر|أبي بكر|إسحق|اسحاق|"
    "خليل بن بدر|خليل بن بدر، أحمد|أحمد|سعد؛ سعيد|=عمر",
    "L": "مكة|بكة|بغداد|مدينة السلام|رقة|برقة|طرابلس|حلب|دمشق|تونس|القيروان|أصبهان|بدر|بدرا",
    "O": "ربيعة|بكر|بنو تميم|بني تميم|المسلمون|المسلمين|مسلمين",
}
PLACES = """id,name,spellings,lat,lon
m,مكة,بكة,21.42251,39.82616
b,بغداد,مدينة السلام,33.35932,44.35693
t1,طرابلس,,34.43667,35.84972
t2,طرابلس,,32.88722,13.19139
h,حلب,,36.19828,37.17518
d,دمشق,,33.51843,36.30199
u,تونس,,36.80639,10.18167
q,القيروان,,35.67722,10.10083
"""


def random_books(random):
    passages = []
    for source in random.choice([["book"], ["a/book.txt", "b/book.txt"], ["book.txt", "a/book.txt", "c"]]):
        for _ in range(random.randint(1, 4)):
            words = []
            for kind in random.choices("PLLO", k=random.randint(2, 9)):
                name = random.choice(["", "", "و", "ب", "ل"]) + random.choice(NAMES[kind].split("|"))
                words += [random.choice(["قال", "إلى", "ثم", "على", "علي ثم", "وسالم ثم"]), f"[{kind}{name}]"]
            passages.append(marked(" ".join(words), source))
    return passages


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("rounds") / "places.csv", PLACES).parent


@pytest.mark.parametrize("places", [None, "places.csv"])
@pytest.mark.parametrize("seed", [*range(40), 1628])  # the last merges two places into an unlocated one
def test_edits_do_what_they_say_and_hold_through_rounds(folder, places, seed):
    random = Random(seed)
    book = random_books(random)
    check_rounds(book, folder, random, places and folder / places, always=["علي", "سالم"])


@pytest.mark.parametrize("seed", range(60))
def test_an_unedited_index_changes_nothing_whichever_columns_it_has_lost(folder, seed):
    random = Random(seed)
    book, places = random_books(random), random.choice([None, folder / "places.csv"])
    first = corrected(book, places=places)
    columns = [column for column in first.rows[0] if column not in ("name", "label", "id")]
    again = corrected(book, saved_again(first.rows, folder, random, columns), places)
    assert (again.passages, again.rows, again.edits) == (first.passages, first.rows, 0)


@pytest.mark.parametrize("seed", range(30))
def test_a_book_is_the_same_alone_and_among_others(folder, seed):
    random = Random(seed)
    books, places = random_books(random), folder / "places.csv"
    names = write(folder / "n.csv", "name,label,rule\nعلي,PERS,always\nحلب,,never\nأصبهان,ORG,\n")
    last = [passage for passage in books if passage.source == books[-1].source]
    assert corrected(books, names, places).passages[-len(last) :] == corrected(last, names, places).passages


def test_mentions_that_are_set_apart_are_an_entry_through_rounds(folder):
    def rows_after(rows):
        return corrected(book, saved(rows, folder / "apart.csv"), folder / "places.csv").rows

    def places(rows):
        return sorted((row["count"], row["id"], row["latitude"]) for row in rows)

    book = [marked("من [Lطرابلس] إلى [Lطرابلس] ثم [Lبطرابلس]", "a.txt")]
    town = {"name": "طرابلس", "label": "LOC"}
    apart = town | {"rule": "apart", "id": "t2"}
    wheres = ["a.txt: @14-20", "a.txt: @24-31", "absent.txt: @1-7"]
    rows = rows_after([*(apart | {"where": where} for where in wheres), town | {"id": "t1"}])
    assert places(rows) == [(1, "t1", 34.43667), (2, "t2", 32.88722)]
    assert rows_after(rows) == rows
    [own] = [row for row in rows if row["where"] == "; ".join(wheres)]
    own["id"] = "u"
    assert places(rows_after(rows)) == [(1, "t1", 34.43667), (2, "u", 36.80639)]
    for fault in ({}, {"where": "lines 1-2"}, {"where": wheres[0], "label": "PERS"}):
        with pytest.raises(DemError, match="the rule apart"):
            rows_after([apart | fault])
