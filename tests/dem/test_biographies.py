"""Parts of names, the entries of dictionaries, their table and its corrections, and who taught whom."""

import csv
import io
from dataclasses import replace
from itertools import accumulate
from xml.etree import ElementTree

import pytest

import dem
from dem.books.biographies.network import teaching_network
from dem.books.biographies.summary import biography_notes
from dem.books.biographies.table import biography_rows
from dem.books.index.entries import Index
from dem.books.index.table import index_rows
from dem.books.pipeline import Pipeline
from dem.corpora.arabic.name_parts import NameParts, name_parts
from dem.corpora.errors import DemError
from dem.corpora.passages import PageEnd
from tests.support.books import records, write
from tests.support.indexes import TYPES, books_of, marked, saved
from tests.support.saving import word_document

ENTRIES = [
    (
        "أحمد بن خالد بن يزيد التجيبي",
        "من أهل قرطبة، يكنى أبا عمر. سمع من محمد بن وضاح وبقي بن مخلد. ورحل إلى مصر. "
        "روى عنه سعيد بن نصر الطليطلي. توفي بقرطبة سنة اثنتين وعشرين وثلاثمائة.",
    ),
    ("سعيد بن نصر الطليطلي", "سكن إشبيلية. روى عن قاسم بن أصبغ. مات سنة خمس وتسعين وثلاثمائة."),
    ("فاطمة بنت يحيى بن يوسف", "سمعت من عبد الله بن يونس. توفيت سنة تسع عشرة وثلاثمائة."),
]
NAMES = [name for name, _ in ENTRIES]
LIVES = [
    "1 - [Pأحمد بن خالد التجيبي]، سمع من [Pمحمد بن وضاح]، وذكره [Pابن حارث]. توفي سنة 322.",
    "2 - [Pسعيد بن نصر الطليطلي]، روى عن [Pأحمد بن خالد التجيبي]. توفي سنة 395.",
    "3 - [Pيحيى بن عمر الكناني]، سكن [Lسوسة].",
]


@pytest.fixture(scope="module")
def arabic():
    return dem.load("arabic")


def read(lines, names=None, source="a.txt"):
    """Each line is a page."""
    passages = []
    for number, text in enumerate(lines, 1):
        passage = replace(marked(text + "\n", source), line=number, pages=(PageEnd(10**6, 1, number),))
        passages.append(passage.with_entities(passage.entity(*one[:3], 0.9) for one in passage.entities))
    offsets = accumulate((len(passage.text) for passage in passages), initial=0)
    pipeline = Pipeline(list(TYPES.values()), names=names, people=True)
    books = books_of([replace(one, offset=at) for one, at in zip(passages, offsets, strict=False)], pipeline)
    return books, pipeline


def table(lines, names=None, source="a.txt"):
    books, pipeline = read(lines, names, source)
    header, *rows = biography_rows(books, pipeline.biography_corrections)
    return [dict(zip(header, row, strict=True)) for row in rows]


def only_row(text):
    [row] = table([f"1 - {text}"])
    return row


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("وأبي عبد الله محمد بن وضاح", {"ism": "محمد", "fathers": ("وضاح",), "kunyas": ("أبو عبد الله",)}),
        (
            "علي بن الحسن الحافظ أبو القاسم الدمشقي ابن عساكر",
            {"ism": "علي", "fathers": ("الحسن",), "kunyas": ("أبو القاسم",), "nisbas": ("الدمشقي",)}
            | {"known_as": ("ابن عساكر",)},
        ),
        ("أحمد بن الشيخ فخر الدين أبي عمرو عثمان", {"ism": "أحمد", "fathers": ("عثمان",)}),
        ("لابن عَبَّاس", {"fathers": ("عباس",)}),
        ("للبخاري", {"nisbas": ("البخاري",)}),
        ("ومحمدا", {"ism": "محمد"}),
        ("وهب بن منبه", {"ism": "وهب", "fathers": ("منبه",)}),
        ("أبي بن كعب", {"ism": "أبي", "fathers": ("كعب",)}),
        ("نافع مولى ابن عمر", {"ism": "نافع"}),
        ("الزين العراقي", {"laqabs": ("زين الدين",), "nisbas": ("العراقي",)}),
        ("الخطيب البغدادي", {"nisbas": ("البغدادي",), "known_as": ("الخطيب",)}),
        ("المتوكل على الله", {"known_as": ("المتوكل",)}),
        ("ألب أرسلان", {"ism": "ألب أرسلان"}),
        ("", {}),
    ],
)
def test_parts_of_a_name(name, parts):
    assert name_parts(name) == NameParts(**parts)


def test_a_name_goes_on_after_titles_and_announcements():
    row = only_row(
        "[Pعلي بن جابر اللخمي]، الإمام المقرئ [Pشمس الدين]، أندلسي، يكنى [Pأبا الحسن] ويعرف [Pبابن الدباج]. "
        "أصله من [Lإشبيلية]، ورحل إلى [Lمصر] [Lوالشام]، وسكن [Lفاس] وبها مات."
    )
    expected = {"ism": "علي", "fathers": "جابر", "kunya": "أبو الحسن", "laqab": "شمس الدين"}
    expected |= {"nisbas": "اللخمي; الأندلسي", "known_as": "ابن الدباج"}
    expected |= {"origin": "إشبيلية", "travelled": "مصر; الشام", "lived": "فاس", "died_in": "فاس"}
    assert {column: row[column] for column in expected} == expected
    assert "يكنى أبا الحسن (p. 1/1)" in row["name_evidence"]


@pytest.mark.parametrize(
    ("text", "teachers", "students"),
    [
        ("روى عن أبيه، [Pوابن وهب] صاحب [Pمالك]، وعنه [Pسحنون].", "ابن وهب", "سحنون"),
        ("تفقه [Pبالليث]، وبه تفقه [Pسحنون].", "الليث", "سحنون"),
        ("قرأ عليه جماعة، منهم [Pأبو داود] [Pوابن نجاح].", None, "أبو داود; ابن نجاح"),
        ("لقي [Pأبا ذر] وأخذ عنه، [Pوأبا عمران].", "أبو ذر; أبو عمران", None),
        ("سمع [Pالبخاري] على [Pالحجار]، وأجاز له [Pالمزي]، وأجاز [Pللذهبي].", "الحجار; المزي", "الذهبي"),
        ("ذكره [Pابن خزرج] وروى عنه.", None, "ابن خزرج"),
        ("لم يسمع من [Pمالك]. وكان أبوه قد سمع من [Pالليث].", None, None),
        ("روى عن [Pمالك] عن [Pنافع]. أخبرنا [Pزيد] أنه سمع [Pعمرا] يقول ذلك.", "مالك", None),
    ],
)
def test_teachers_and_students(text, teachers, students):
    row = only_row(f"[Pعلي بن زياد التونسي]، سكن [Lتونس]. {text}")
    assert (row["teachers"], row["students"]) == (teachers, students)


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("قرأ عليه [Pبشر] كثير منهم [Pأبو نشيط].", "أبو نشيط"),
        ("قرأ عليه [Pليعقوب]، [Pرشيد الدين].", "رشيد الدين"),
        ("سمع [Pمالكا]. كتبت عنه شيئا يسيرا.", "the author"),
        ("كتب إلي الإجازة.", "the author"),
        ("قال [Pابن خزرج]: سمعت منه.", "ابن خزرج"),
        ("قال [Pابن خزرج]: كان ثقة. قلت: وأجاز لي.", "the author"),
        ("ما سمعت منه. أخبرني بذلك بعض من كتبت عنه.", None),
    ],
)
def test_students_who_are_not_as_they_seem(text, students):
    assert only_row(f"[Pعلي بن زياد التونسي]، سكن [Lتونس]. {text}")["students"] == students


def test_the_author_is_one_node_and_can_be_named(tmp_path):
    lives = [f"{life} سمعت منه." for life in LIVES[1:]]

    def students(names=None):
        network = teaching_network(read(lives, names)[0])
        return [network.people[one.student].name for one in network.links if one.cue != "روى عن"]

    assert students() == ["the author of a.txt"] * 2
    named = [row | {"students": "السمعاني"} for row in table(lives)]
    assert students(saved(named, tmp_path / "b.csv")) == ["السمعاني"] * 2


def test_the_author_may_be_the_teacher():
    assert only_row("[Pعلي بن زياد]، سكن [Lتونس]. سمع مني أحاديث.")["teachers"] == "the author"


@pytest.mark.parametrize(("words", "laqab"), [("فريد العصر بحر العلوم", "صلاح الدين"), ("وزير", None)])
def test_a_name_goes_on_after_praise(words, laqab):
    assert only_row(f"[Pأحمد بن أيوب]، الإمام {words} [Pصلاح الدين]. سكن [Lمصر].")["laqab"] == laqab


def test_a_second_kunya_leaves_the_name_whole():
    row = only_row("[Pأبو علي] وقيل [Pأبو إسماعيل محمد بن أحمد الأكاف]، سكن [Lأصبهان].")
    assert (row["ism"], row["fathers"], row["kunya"]) == ("محمد", "أحمد", "أبو علي; أبو إسماعيل")


@pytest.mark.parametrize(("nisbas", "place"), [("الحراني الدمشقي", "دمشق"), ("الدمشقي التميمي", None)])
def test_there_means_the_place_of_the_nisba_before_it(nisbas, place):
    row = only_row(f"وفي صفر توفي [Pمحمد بن يحيى {nisbas}] بها وصلي عليه. قدم [Lدمشق].")
    assert row["died_in"] == place


def found_in(lines, pages=None):
    """The name, year of death and teachers of each entry."""
    passages = [replace(marked(text + "\n", "a.txt"), line=number) for number, text in enumerate(lines, 1)]
    if pages:
        passages = [
            replace(one, pages=(PageEnd(10**6, 1, at),)) for one, at in zip(passages, pages, strict=True)
        ]
    [book] = books_of(passages, Pipeline(list(TYPES.values()), people=True))
    return [
        (one.name, one.died and one.died.year, [t.name for t in one.teachers]) for one in book.biographies
    ]


NOTE = "[Pمحمد بن وضاح]، توفي سنة 399، وروى عن [Pالآجري]."


@pytest.mark.parametrize(
    ("notes", "is_paged"),
    [
        (["__________", f"(١) {NOTE}", f"(٢) {NOTE}"], False),
        (["__________", f"1 - انظر {NOTE}", f"2 - {NOTE}"], False),
        (["__________", f"= {NOTE}"], False),
        (["__________", NOTE, "(١) في الأصل: سعد.", NOTE, f"(٢) {NOTE}"], False),
        ([f"(¬1) {NOTE}"], False),
        (["(١) في الأصل: سعد.", NOTE], True),
    ],
)
def test_footnotes_give_an_entry_nothing(notes, is_paged):
    lines = ["1 - [Pأحمد بن أبان] (١)، روى عن [Pالقالي].", *notes, "وتوفي سنة 382.", *LIVES[1:]]
    pages = [1] * (1 + len(notes)) + [2] * 3 if is_paged else None
    first, second, _ = found_in(lines, pages)
    assert (first, second[0]) == (("أحمد بن أبان", 382, ["القالي"]), "سعيد بن نصر الطليطلي")


def test_every_entry_of_a_series_has_a_row():
    lines = [
        *LIVES,
        "4 - وفي رجب ورد كتاب [Pقطلوبغا] بموت [Pأحمد بن الرفعة].",
        "5 - وفي صفر توفي الصدر [Pفتح الدين نصر الله بن محمد].",
        "6 - [Pعلي بن زياد]، سكن [Lتونس].",
        "7 - كان رجلا صالحا من أهل الخير والفضل. روى عن [Pمالك]. توفي سنة 200.",
    ]
    names = ["أحمد بن الرفعة", "فتح الدين نصر الله بن محمد", "علي بن زياد"]
    assert found_in(lines)[3:] == [*((name, None, []) for name in names), ("", 200, ["مالك"])]
    assert biography_notes(read(lines)[0]) == [
        "Found 7 biographies.",
        "The subject's name could not be read in these entries: a.txt, line 7.",
    ]


def test_a_number_may_have_its_own_line_and_the_tagger_may_miss_a_name():
    lives = [life[4:] for life in LIVES]
    assert len(found_in([line for at, life in enumerate(lives, 1) for line in (f"- {at} -", life)])) == 3
    assert (
        len(found_in([*lives * 4, "[Pيحيى الرحبي]، الفقيه. سمع منه.", "[Pأبو بكر بن شرف]. سمع منه."])) == 14
    )
    missed = "أحمد بن خلف بن محمد المديوني، توفي سنة 377."
    assert found_in([*lives * 4, missed])[-2:] == [
        ("يحيى بن عمر الكناني", None, []),
        ("أحمد بن خلف بن محمد المديوني", 377, []),
    ]


def test_a_heading_may_be_the_first_paragraph_of_its_entry():
    headings = [life[4:] for life in LIVES[::2]] + ["[Pأحمد بن مطرف]، يعرف [Pبابن الحطاب]."]
    assert len(found_in([line for one in headings for line in (f"## {one}", "وكان ثقة.")])) == 3


def test_a_book_without_biographies_is_reported():
    assert "No entries were found in a.txt" in biography_notes(read(["وفيها فتحت [Lمصر]."])[0])[1]
    assert biography_notes(read([" "])[0]) == ["Found 0 biographies.", "There is no text in a.txt."]


def dictionary(kind, folder):
    if kind == "docx":
        heading = '<w:p><w:pPr><w:outlineLvl w:val="0"/></w:pPr><w:r><w:t>{}</w:t></w:r></w:p>'
        body = "".join(
            f"{heading.format(name)}<w:p><w:r><w:t>{life}</w:t></w:r></w:p>" for name, life in ENTRIES
        )
        (folder / "a.docx").write_bytes(word_document(body))
        return folder / "a.docx"
    if kind == "txt":  # with footnotes, and no blank lines
        entries = (
            f"{'١٢٣'[at]} - {name} {life}\n(1) في الأصل: سعد بن نصر.\n"
            for at, (name, life) in enumerate(ENTRIES)
        )
        return write(folder / "a.txt", "".join(entries))
    if kind == "xml":
        divisions = "".join(f"<div><head>{name}</head><p>{life}</p></div>\n" for name, life in ENTRIES)
        body = f"<text><body>{divisions}</body></text>"
        return write(folder / "a.xml", f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{body}</TEI>')
    if kind == "md":
        return write(folder / "a.md", "".join(f"## {name}\n\n{life}\n\n" for name, life in ENTRIES))
    entries = (f"### $ {name}\n# {life} PageV01P00{at + 1}\n" for at, (name, life) in enumerate(ENTRIES))
    return write(
        folder / "a.mARkdown", "######OpenITI#\n#META#Header#End#\n### | حرف الألف\n" + "".join(entries)
    )


@pytest.mark.parametrize("kind", ["mARkdown", "docx", "txt", "xml", "md"])
def test_entries_are_found_in_any_kind_of_file(arabic, tmp_path, kind):
    found = dem.tag_book(arabic, dictionary(kind, tmp_path), biographies=True).biographies
    assert [one.name for one in found] == NAMES
    assert [len(one.teachers) for one in found] == [2, 1, 1]
    assert len({one.line for one in found}) == 3


def test_chapters_of_a_chronicle_are_no_biographies(arabic, tmp_path):
    headings = ["ذكر فتح مصر", "سنة إحدى وعشرين", "خلافة عثمان بن عفان", "وزارة يحيى بن خالد", "مقتل الحسين"]
    text = "".join(f"## {heading}\n\nوفيها توفي خالد بن الوليد بحمص.\n\n" for heading in headings)
    assert dem.tag_book(arabic, write(tmp_path / "a.md", text), biographies=True).biographies == []


def test_the_command_writes_records_a_table_and_a_network(arabic, tmp_path, command, monkeypatch):
    monkeypatch.setattr("dem.api.tag_book.load", lambda *_, **__: arabic)  # loading takes a second each time
    path = dictionary("mARkdown", tmp_path).name
    first, second, _ = records(command("tag", "arabic", path, "--biographies", "--to", "jsonl").stdout)
    assert (first["line"], first["kunya"], first["nisbas"]) == (4, "أبو عمر", ["التجيبي"])
    assert (first["died_in"], first["pages"]) == ("قرطبة", "p. 1/1")
    assert [(one["text"], one["person"]) for one in first["students"]] == [(NAMES[1], second["person"])]

    command("tag", "arabic", path, "--biographies", "--out", "lives.xlsx")
    again = command("tag", "arabic", path, "--biographies", "--names", "lives.xlsx")
    assert "0 of the 0 rows that correct a biography" in again.stderr
    assert [row["name"] for row in csv.DictReader(io.StringIO(again.stdout.lstrip("\ufeff")))] == NAMES

    result = command("tag", "arabic", path, "--by", "teaching", "--to", "graphml")
    graph = ElementTree.fromstring(result.stdout).find("{*}graph")
    data = {
        one.get("id") or (one.get("source"), one.get("target")): {d.get("key"): d.text for d in one}
        for one in graph
    }
    node = {values["person"]: key for key, values in data.items() if "person" in values}
    edge = data[node[first["person"]], node[second["person"]]]
    assert graph.get("edgedefault") == "directed"
    assert (edge["cue"], edge["book"], edge["page"]) == ("روى عنه", "a.mARkdown", "1/1")
    assert "5 kept, 0 left out" in result.stderr


@pytest.mark.parametrize(("file", "delimiter"), [("b.xlsx", ","), ("b.csv", ";")])
def test_corrections_are_made_and_carried_on(tmp_path, file, delimiter):
    first, second, third = rows = table(LIVES)
    first |= {"died": "about ٣٢٠", "teachers": "ابن حارث، بقي بن مخلد", "kunya": "أبو عمر"}
    second |= {"teachers": None, "name": "سعيد بن نصر بن عمر الطليطلي"}
    third["rule"] = "Never"
    once = table(LIVES, saved(rows[::-1], tmp_path / file, delimiter))
    assert (once[0]["died"], once[0]["died_qualifier"], once[0]["died_evidence"]) == (320, "about", "user")
    assert once[0]["teachers_evidence"] == "user: ابن حارث (p. 1/1); user: بقي بن مخلد"
    assert [row["corrected"] for row in once] == ["kunya; died; teachers", "name; teachers", None]
    assert (once[1]["fathers"], once[1]["teachers"], once[2]["rule"]) == ("نصر; عمر", None, "never")

    path = saved(once, tmp_path / file, delimiter)
    assert table(LIVES, path) == once
    [book], _ = read(["مقدمة الكتاب.", *LIVES], path, "moved/a.txt")
    assert [(one.line, one.corrected[0]) for one in book.biographies] == [(2, "kunya"), (3, "name")]
    assert book.people[book.biographies[0].person].parts.kunyas == ("أبو عمر",)

    # A run on another book keeps them.
    assert table(LIVES, saved(table(LIVES, path, "other.txt"), tmp_path / "c.csv"))[:3] == once


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"died": "٤٠١"}, (401, None, "died")),
        ({"died": "about 350"}, (350, "about", "died")),
        ({"died": 401, "died_qualifier": "before"}, (401, "before", "died")),
        ({"died": None}, (None, None, "died")),
        ({}, (350, "after", None)),
    ],
)
def test_a_new_year_drops_the_old_qualifier(tmp_path, cells, expected):
    lines = ["1 - [Pأحمد بن خالد التجيبي]. توفي بعد سنة 350."]
    [row] = table(lines)
    edited = [row | cells]
    if not cells:
        del edited[0]["died_qualifier"]
    [new] = table(lines, saved(edited, tmp_path / "b.csv"))
    assert (new["died"], new["died_qualifier"], new["corrected"]) == expected


def test_a_year_that_is_corrected_in_one_table_reaches_the_other(tmp_path):
    def subject(names):
        books, pipeline = read(LIVES, names)
        header, *cells = index_rows(Index(books), pipeline)
        rows = (dict(zip(header, row, strict=True)) for row in cells)
        return next(row for row in rows if row["person"] == books[0].biographies[0].person)

    def lives(year):
        return write(tmp_path / "b.csv", f"source,line,died\na.txt,1,{year}\n")

    edited = saved([subject(None) | {"died": 330}], tmp_path / "edited.csv")
    assert [table(LIVES, edited)[0][one] for one in ("died", "corrected")] == [330, "died"]
    born = write(tmp_path / "born.csv", "source,line,born\na.txt,1,480\n")
    assert any("born in 480, but dies in 322" in note for note in read(LIVES, born)[1].notes())
    assert any("differ on died" in note for note in read(LIVES, [edited, lives(331)])[1].notes())

    row = subject(lives(331))
    carrying = saved([row], tmp_path / "carrying.csv")
    assert subject(carrying)["found_as"] == row["found_as"]
    assert subject(carrying)["died"] == table(LIVES, carrying)[0]["died"] == 331
    assert subject([lives(332), carrying])["died"] == 332


def test_small_tables_correct_only_their_cells_and_the_last_stands(tmp_path):
    early = write(tmp_path / "1.csv", "source,line,died,lived\na.txt,1,330,\na.txt,3,,none\na.txt,9,400,\n")
    late = write(tmp_path / "2.csv", "source,line,died\na.txt,1,331 or 332\n")
    whole = saved(table(LIVES), tmp_path / "whole.csv")
    books, pipeline = read(LIVES, [early, late, whole])
    first, _, third = books[0].biographies
    assert (first.died.year, first.died.alternatives, first.corrected) == (331, (332,), ("died",))
    assert (third.lived, third.corrected) == ((), ("lived",))
    assert any("1.csv, row 4 (a.txt, line 9)" in note for note in pipeline.notes())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("source,line,died\na.txt,1,1932", "no year AH"),
        ("source,line,died,died_qualifier\na.txt,1,350?,after", "'350\\?' in died"),
        ("source,line,died,died_qualifier\na.txt,1,,after", "but no year"),
        ("source,line,born,died\na.txt,1,480,400", "after the year of death"),
        ("source,line,rule\na.txt,1,drop", "is not never"),
        ("source,line,died\na.txt,,320", "needs the source and the line"),
        ("name,died\nأحمد,320", "headed source"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(DemError, match=cause):
        read(LIVES, write(tmp_path / "b.csv", text))


@pytest.mark.parametrize(("born", "is_possible"), [("320", True), ("330", False), ("before 330", True)])
def test_the_years_rule_out_a_link(tmp_path, born, is_possible):
    corrections = write(tmp_path / "b.csv", f"source,line,born,died\na.txt,1,,322\na.txt,2,{born},395\n")
    books, _ = read(LIVES, corrections)
    teacher, student, _ = books[0].biographies
    [mention] = [one.mention for one in student.teachers]
    linked = (student.teachers[0]._replace(mention=mention._replace(person=teacher.person)),)
    books[0].biographies = [teacher, replace(student, teachers=linked)]
    network = teaching_network(books, student.person)
    links = network.links if is_possible else network.impossible
    assert [(one.teacher, one.student, one.cue) for one in links] == [
        (teacher.person, student.person, "روى عن")
    ]
    assert len(network.links) + len(network.impossible) == 1
