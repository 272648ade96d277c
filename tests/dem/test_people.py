"""Who is who, and correcting it."""

from dataclasses import replace
from itertools import accumulate

import pytest

import dem
from dem.books.index.entries import Index
from dem.books.index.table import index_rows
from dem.books.pipeline import Pipeline
from dem.corpora.errors import DemError
from dem.corpora.passages import PageEnd
from tests.support.indexes import TYPES, books_of, marked, saved

CHRONICLE = [
    "ووصل [Pيوسف بن تاشفين] إلى [Lسبتة]، ومعه [Pعبد الملك بن زهر الإيادي].",
    "ثم سار [Pيوسف] إلى [Lفاس]، وأقام السلطان بها.",
    "وكتب [Pيوسف بن هارون الرمادي] إلى [Pابن زهر]، فأجابه السلطان.",
    "ومدح [Pالرمادي] السلطان [Pيوسف بن تاشفين] عند [Pالدبابة]، وكان معه [Pنصر ؛ الخادم].",
]
OTHER = ["وكان [Pعبد الملك بن زهر الإيادي] طبيبا، وصحبه [Pيوسف بن عمر الثقفي]."]


def book(paragraphs, source="a.txt", volume=1):
    """Each paragraph is a page."""
    passages = []
    for page, text in enumerate(paragraphs, 1):
        passage = replace(marked(text, source), pages=(PageEnd(10**6, volume, page),))
        passages.append(passage.with_entities(passage.entity(*one[:3], 0.9) for one in passage.entities))
    offsets = accumulate((len(passage.text) for passage in passages), initial=0)
    return [replace(one, offset=offset) for one, offset in zip(passages, offsets, strict=False)]


class Round:
    def __init__(self, passages, names=None):
        pipeline = Pipeline(list(TYPES.values()), names=names, people=True)
        books = books_of(passages, pipeline)
        header, *cells = index_rows(Index(books), pipeline)
        self.rows = [dict(zip(header, row, strict=True)) for row in cells]
        self.mentions = [one for book in books for passage in book.passages for one in passage.entities]
        self.notes = pipeline.notes()

    def people(self, text):
        return [one.person for one in self.mentions if one.text == text]

    def row(self, text):
        person = self.people(text)[0]
        return next(row for row in self.rows if row["person"] == person and row["count"])


@pytest.fixture(params=["index.csv", "index.xlsx"])
def again(request, tmp_path):
    """Tags with these rows, and checks that the index that results carries all that they did."""

    def tagged(rows, passages=None):
        passages = passages or book(CHRONICLE)
        new = Round(passages, saved(rows, tmp_path / request.param))
        next_round = Round(passages, saved(new.rows, tmp_path / request.param))
        assert (next_round.mentions, next_round.rows) == (new.mentions, new.rows)
        return new

    return tagged


@pytest.fixture
def first():
    return Round(book(CHRONICLE))


def test_short_names_join_their_bearers_and_namesakes_stay_apart(first):
    assert first.people("يوسف") * 2 == first.people("يوسف بن تاشفين")
    assert first.people("الرمادي") == first.people("يوسف بن هارون الرمادي") != first.people("يوسف")
    assert first.people("ابن زهر") == first.people("عبد الملك بن زهر الإيادي")


def test_the_index_has_see_references_and_ranges_and_files_without_ibn_and_the_article(first):
    people = [(row["name"], row["see"] is not None) for row in first.rows if row["label"] == "PERS"]
    assert people[:4] == [
        ("الدبابة", False),
        ("الرمادي", True),
        ("ابن زهر", True),
        ("عبد الملك بن زهر، الإيادي", False),
    ]
    assert first.row("يوسف")["pages"] == "p. 1/1-2, 1/4"


def test_an_unedited_index_changes_nothing(first, again):
    assert again(first.rows).rows == first.rows


def test_people_keep_their_identifiers_when_a_book_is_added_before_theirs(first, again):
    first.row("ابن زهر")["person"] = "avenzoar"
    both = again(first.rows, book(OTHER, "0.txt") + book(CHRONICLE))
    assert both.people("عبد الملك بن زهر الإيادي") == ["avenzoar"] * 2
    assert both.people("يوسف") == first.people("يوسف") != both.people("يوسف بن عمر الثقفي")


def test_corrections_outlast_an_edit_of_the_book_and_a_run_without_it(first, again):
    first.row("الرمادي").update(name="الرمادي الشاعر", died="٤٠٣", id="Q1")
    without = again(first.rows, book(OTHER, "0.txt"))
    new = again(without.rows, book(["بسم الله", *CHRONICLE]))
    assert [new.row("الرمادي")[column] for column in ("name", "died", "id")] == ["الرمادي الشاعر", 403, "Q1"]
    assert new.people("الرمادي") == first.people("الرمادي")


@pytest.mark.parametrize("column", ["same_as", "person"])
def test_two_people_are_merged(first, again, column):
    [kept] = first.people("يوسف")
    first.row("الرمادي")[column] = kept
    assert again(first.rows).row("الرمادي")["count"] == 5


@pytest.mark.parametrize(("answer", "people"), [("yes", 1), ("No", 2)])
def test_a_proposal_is_accepted_or_refused(again, answer, people):
    passages = book(["قال [Pسهل بن مروان الكاتب]."]) + book(["وذكره [Pسهل بن مروان]."], "b.txt")
    rows = Round(passages[:1]).rows + Round(passages[1:]).rows
    proposed = again(rows, passages)
    assert "both have سهل، بن مروان" in proposed.row("سهل بن مروان")["proposed"]
    proposed.row("سهل بن مروان")["same_as"] = answer
    new = again(proposed.rows, passages)
    assert len({one.person for one in new.mentions}) == people
    assert not any(row["proposed"] for row in new.rows)


@pytest.mark.parametrize("where", ["p. 2", "1/2-3", "a.txt: p. ١/٢", "a.txt: @{start}-{end}"])
def test_an_entry_is_split_by_pages_or_by_mention(first, again, where):
    start, end = next(one for one in first.mentions if one.text == "يوسف").id.split(":")[1].split("-")
    copy = first.row("يوسف") | {
        "where": where.format(start=start, end=end),
        "person": "envoy",
        "name": "الرسول",
    }
    new = again([*first.rows, copy])
    assert (new.people("يوسف"), new.row("يوسف")["name"]) == (["envoy"], "الرسول")
    assert new.people("يوسف بن تاشفين") == first.people("يوسف بن تاشفين")


@pytest.mark.parametrize("spellings", ["يوسف", "يوسف (1)"])
@pytest.mark.parametrize("is_new", [True, False])
def test_a_copy_takes_its_spellings_and_leaves_the_original_alone(first, again, spellings, is_new):
    original = first.row("يوسف")
    original.update(died=500, id="Q1")
    copy = original | {"name": "الرسول", "spellings": spellings} | ({"person": "envoy"} if is_new else {})
    new = again(again([copy, *first.rows]).rows, book(["بسم الله", *CHRONICLE]))
    columns = ("name", "count", "died", "id")
    assert [new.row("يوسف")[one] for one in columns] == ["الرسول", 1, None, None]
    assert [new.row("يوسف بن تاشفين")[one] for one in columns] == ["يوسف بن تاشفين", 2, 500, "Q1"]
    assert (new.people("يوسف") == ["envoy"]) == is_new
    assert not new.row("يوسف")["proposed"]

    new.row("يوسف")["same_as"] = original["person"]
    assert again(new.rows).row("يوسف")["count"] == 3


def test_a_spelling_that_is_taken_out_leaves_and_one_that_is_pasted_joins(first, again):
    first.row("يوسف")["spellings"] = "يوسف بن تاشفين (2)"
    new = again(first.rows)
    assert (new.row("يوسف")["count"], new.row("يوسف بن تاشفين")["count"]) == (1, 2)
    assert any("now new people: يوسف." in note for note in new.notes)

    first.row("الرمادي")["spellings"] += "; يوسف (1); ابن زهر (1)"
    new = again(first.rows)
    assert new.people("يوسف") == first.people("الرمادي")
    assert any("moved no mention: ابن زهر in row" in note for note in new.notes)


@pytest.mark.parametrize("cells", [{"rule": "never"}, {"person": "envoy", "where": "a.txt:"}])
def test_a_copy_spares_the_spelling_that_is_its_name(first, again, cells):
    new = again([*first.rows, first.row("يوسف") | {"spellings": "يوسف (1)"} | cells])
    assert new.people("يوسف بن تاشفين") == first.people("يوسف بن تاشفين")
    assert new.people("يوسف") != first.people("يوسف")


@pytest.mark.parametrize("where", [None, "a.txt:"])
def test_a_new_book_is_compared_with_people_as_they_were_split(first, again, where):
    first.row("ابن زهر")["same_as"] = first.people("يوسف")[0]
    merged = again(first.rows)
    name = "عبد الملك بن زهر الإيادي"
    copy = merged.row(name) | {"person": "avenzoar", "spellings": f"{name}; ابن زهر", "where": where}
    both = again(again([*merged.rows, copy]).rows, book(CHRONICLE) + book(OTHER, "b.txt"))
    assert both.people(name) == ["avenzoar"] * 2


def test_edits_that_do_less_than_they_seem_to_get_a_note(first, tmp_path):
    first.row("الرمادي")["name"] = "يوسف بن تاشفين"
    path = saved([row | {"my notes": "check"} for row in first.rows], tmp_path / "index.csv")
    notes = " ".join(Round(book(CHRONICLE), path).notes)
    assert "no new table will have them: my notes." in notes and "doesn't merge them: يوسف" in notes
    assert "renamed" not in notes and "renamed" in " ".join(Round(book(CHRONICLE, "b.txt"), path).notes)


@pytest.mark.parametrize("columns", ["person same_as died", "person", "same_as", "person spellings where"])
def test_an_index_of_people_needs_found_as(first, tmp_path, columns):
    row = first.row("يوسف") | {"same_as": first.people("الرمادي")[0], "died": 500}
    path = saved([{one: row[one] for one in ("name", "label", *columns.split())}], tmp_path / "index.csv")
    with pytest.raises(DemError, match="found_as"):
        Round(book(CHRONICLE), path)


def test_a_row_that_says_who_may_give_his_year(first, again):
    new = again([*first.rows, {"name": "السلطان", "person": "sultan", "died": 500, "where": "p. 1/2"}])
    assert new.row("السلطان")["died"] == 500


def test_a_title_is_someone_in_a_range_of_pages_unless_a_name_follows(first, again):
    new = again([*first.rows, {"name": "السلطان", "person": first.people("يوسف")[0], "where": "p. 1/3-1/4"}])
    assert [(one.page, one.person) for one in new.mentions if one.text == "السلطان"] == [
        (3, first.people("يوسف")[0])
    ]


def test_a_person_is_dropped_or_retyped(first, again):
    first.row("الدبابة")["rule"] = "never"
    first.row("ابن زهر")["label"] = "ORG"
    labels = {one.text: one.label for one in again(first.rows).mentions}
    assert "الدبابة" not in labels and labels["ابن زهر"] == "ORG"


def test_one_mention_is_added_resized_and_dated(again):
    rows = [
        {"name": "ووصل يوسف", "label": "ORG", "rule": "always", "where": "@0-9"},
        {"name": "فاس", "year": "462", "where": "a.txt:"},
        {"name": "سبتة", "label": "LOC", "rule": "always", "where": "@50-54"},
    ]
    new = again(rows)
    assert (new.mentions[0].text, new.mentions[0].label, new.mentions[1].text) == ("ووصل يوسف", "ORG", "سبتة")
    assert [(one.text, one.date.year) for one in new.mentions if one.date] == [("فاس", 462)]
    assert any("matched nothing there: row 4 (سبتة)" in note for note in new.notes)


def test_names_that_an_index_without_people_merged_are_one_person(again):
    new = again([{"name": "يوسف بن تاشفين", "label": "PERS", "spellings": "الدبابة"}])
    assert new.people("الدبابة") == new.people("يوسف")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"same_as": "p0000000"}, "no row has the person"),
        ({"same_as": "yes"}, "0 proposals"),
        ({"died": "long ago"}, "not a year AH"),
        ({"born": 480, "died": 400}, "after the year of death"),
        ({"spellings": None}, "no spellings left"),
        ({"found_as": "{broken"}, "found_as has been changed"),
        ({"found_as": None}, "lost its found_as"),
        ({"where": "12-Jan"}, "no place in a book"),
        ({"where": "p. 9-3"}, "ends before it begins"),
        ({"where": "p. 1/1-1/4"}, "several books"),
        ({"where": "a.txt: p. 1-4"}, "several volumes"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(first, tmp_path, cells, cause):
    passages = book(CHRONICLE) + book(CHRONICLE, volume=2) + book(OTHER, "b.txt")
    with pytest.raises(DemError, match=f"row 2: .*{cause}"):
        Round(passages, saved([first.row("يوسف") | cells], tmp_path / "index.csv"))


def test_a_teacher_is_the_subject_of_his_own_biography_in_a_real_book(data):
    [shirazi] = (data / "chronicles").glob("0476AbuIshaqShirazi*")
    tagged = dem.tag_book("arabic", shirazi, people=True)
    [said] = [one for one in tagged.biographies if one.parts.fathers[:2] == ("المسيب", "حزن")]
    named = [one.person for one in tagged.mentions if one.text in ("ابن المسيب", "سعيد بن المسيب")]
    assert named.count(said.person) > 0.8 * len(named) > 10
