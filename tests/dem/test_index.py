"""Headings, corrections and networks."""

import csv
import io
import json
from pathlib import Path

import networkx
import openpyxl
import pytest

import dem
from dem.books.index import network
from dem.books.index.entries import Index
from dem.books.sources.book_names import short_names
from dem.books.sources.references import PageReference
from dem.corpora.arabic.clitics import conjoined
from tests.support.books import BOOK, lookup_model, records, write
from tests.support.indexes import books_of, corrected, marked

LIVES = """######OpenITI#
#META#Header#End#
# قال محمد
### $ زيد
# سمع من أحمد بن حنبل بمكة. PageV01P001
# وعن عمرو وزيد
### $ زيد
# لقي أحمد بن حنبل PageV01P002
"""
PLACES = "id,name,spellings,lat,lon\nm,مكه,بكة,21.4,39.8\nb1,بغداد,,33.3,44.4\nb2,بغداد,,10,10\n"


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    return lookup_model(tmp_path_factory.mktemp("lists"))


@pytest.fixture
def tag(command, model_file, tmp_path):
    for name, text in {"book": BOOK, "lives": LIVES, "places.csv": PLACES}.items():
        write(tmp_path / name, text)
    return lambda *arguments, **options: command("tag", model_file, *arguments, **options)


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def found(result):
    return [(e["text"], e["label"], e.get("name")) for r in records(result.stdout) for e in r["entities"]]


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("ثم [Lبنى مدينة بالكوفة]", ["بنى مدينة بالكوفة"]),
        ("ثم [Oبنى مدينة بالكوفة]", ["بنى مدينة بالكوفة"]),
        ("من [Oبنى تميم] و [Oلبني تميم]", ["بنو تميم"]),
        ("[Pأبي بن كعب] و [Pبأبي ذر]", ["أبو ذر", "أبي بن كعب"]),
        ("[Pحارثة بن لام] له [Pكلام]", ["حارثة بن لام", "كلام"]),
        ("[Pللرسول] ثم [Pلرسول]", ["لرسول", "للرسول"]),
        ("قال الرسول [Pللرسول] ثم [Pلرسول]", ["الرسول", "لرسول"]),
        ("عن [Pلبيد] وقال [Pللبيد]", ["لبيد"]),
        ("[Pخالد(1) بن الوليد] و [Pلخالد بن الوليد]", ["خالد بن الوليد"]),
        ("الأصبهاني لقيه [Lبأصبهان] ثم [Lبخوارزم]", ["أصبهان", "بخوارزم"]),
        ("[Oبنى كعب] و [Pأبى سفيان ابن حرب] و [Pزيد بن كعب]", ["أبو سفيان ابن حرب", "بنو كعب", "زيد بن كعب"]),
        ("[Pبن المقفع] و [Pعيسى: بن عبد ربه]", ["ابن المقفع", "عيسى بن عبد ربه"]),
        ("[Pمالكا الأشتر] و [Pمالك الأشتر]", ["مالك الأشتر"]),
        ("عن [Pوكيع] ثم سألت [Pزيدا] [Pوكيعا]", ["زيدا", "وكيع"]),
        ("[Oنصارى] و [Oالنصارى] و [Oمسلمين] و [Oالمسلمون]", ["المسلمون", "النصارى"]),
        ("[Oآل مذحج] و [Oمذحج]", ["آل مذحج", "مذحج"]),
        ("[Oالمسلمين] و [Oمسلمين] و [Oالمسلمون]", ["المسلمون"]),
        ("[Lلليمن]", ["اليمن"]),
        ("[Oقريشا] ثم [Oقريش] شهد [Lبدرا] ثم [Lبدرا] يوم [Lبدر]", ["بدر", "قريش"]),
        ("شهد [Lبدرا]", ["بدرا"]),
        ("[Lدار] ثم إلى [Lدارا]", ["دار", "دارا"]),
        ("[Oالمسلمين] ثم [Oللمسلمين] ثم [Oالمسلمون]", ["المسلمون"]),
        ("[Pإسحق] ثم [Pاسحاق] ثم [Pاسحاق]", ["اسحاق"]),
        ("[Lرقة] إلى [Lبرقة] ومن [Lبرقة]", ["برقة", "رقة"]),
        ("[Lقيع] إلى [Lبقيع] ومن [Lبقيع]", ["بقيع", "قيع"]),
        ("[Lروسيا] ثم [Lروسيا] ثم [Lبروسيا] ثم [Lوبروسيا]", ["بروسيا", "روسيا"]),
        ("فتح [Lكش] [Lونسف]", ["كش", "نسف"]),
        ("[Lالكوفة] [Lواسط] إلى [Lواسط]", ["الكوفة", "واسط"]),
        ("وتوفي [Lبتلمسان]", ["تلمسان"]),
        ("سمع [Lبدمشق] [Lوبمصر] [Lوبغداد] [Lوبلخ]", ["بغداد", "بلخ", "دمشق", "مصر"]),
        ("صلى [Lبمقبرة الربض] وهي مقبرة", ["مقبرة الربض"]),
        ("[Oباهلة] أهله [Lبابل] إبل [Lكرمان] رمان", ["بابل", "باهلة", "كرمان"]),
    ],
)
def test_a_heading_is_a_form_that_the_text_supports(text, headings):
    assert sorted(entry.name for entry in Index(books_of([marked(text)])).entries()) == headings


def test_io_names_are_parted_by_the_names_alone():
    names = [("PERS", name.split()) for name in ("زيد وعمرو", "عمرو", "أبو بكر وكيع", "سعد وللحسن")]
    assert list(conjoined(names)) == [(0, 1), (3, 1)]


def test_mentions_know_their_section(tag, model_file):
    assert [row["section"] for row in table(tag("lives", "--to", "csv").stdout)] == ["", *["زيد"] * 7]
    numbers = [e.get("section_number") for r in records(tag("lives").stdout) for e in r["entities"]]
    assert numbers == [None, 1, 1, 1, 1, 1, 2, 2]
    assert dem.load(model_file).tag(BOOK)[1].section == "ذكر مكة"


@pytest.mark.parametrize("file", ["index.csv", "index.xlsx"])
def test_an_unedited_index_corrects_nothing(tag, file):
    tag("book", "--index", "--out", file)
    result = tag("book", "--names", file)
    assert result.stdout == tag("book").stdout and "0 of the 0 rows" in result.stderr


def test_an_edited_index_corrects_every_output_and_the_next_book(tag):
    tag("book", "--index", "--out", "index.xlsx")
    workbook = openpyxl.load_workbook("index.xlsx")
    header, *cells = workbook.active.iter_rows()
    rows = {row[0].value: dict(zip([cell.value for cell in header], row, strict=True)) for row in cells}
    rows["مكة"]["rule"].value = "Never"
    rows["بغداد"]["label"].value = "org."
    rows["زيد"]["name"].value = "أبو بكر"
    rows["أحمد بن حنبل"]["spellings"].value += "; محمد"
    rows["أحمد بن حنبل"]["id"].value = "Q1"
    workbook.save("index.xlsx")

    index = {row["name"]: row for row in table(tag("book", "--index", "--names", "index.xlsx").stdout)}
    assert "زيد" not in index and (index["مكة"]["count"], index["مكة"]["rule"]) == ("0", "never")
    assert (index["أبو بكر"]["count"], index["بغداد"]["label"]) == ("3", "ORG")
    assert "@T11 بمكة" not in tag("book", "--to", "markdown", "--names", "index.xlsx").stdout
    assert 'key="Q1"' in tag("book", "--to", "tei", "--names", "index.xlsx").stdout
    write(Path("next.txt"), "وبمكة قال لزيد ومحمد وعمرو")
    assert found(tag("next.txt", "--names", "index.xlsx")) == [
        ("لزيد", "PERS", "أبو بكر"),
        ("ومحمد", "PERS", "أحمد بن حنبل"),
        ("وعمرو", "PERS", None),
    ]


def test_a_correction_keeps_to_the_type_that_was_found(tmp_path):
    names = write(tmp_path / "n.csv", "name,label,rule,found_as\nربيعة,PERS,never,PERS: ربيعة\n")
    [passage] = corrected([marked("[Pربيعة] من [Oربيعة]")], names).passages
    assert [entity.label for entity in passage.entities] == ["ORG"]


def test_names_that_are_always_found_break_no_longer_one(tag):
    write(Path("n.csv"), "name;label;rule\nعين التمر;LOC;always\nحنبل;PERS;always\nزيد الخيل;HERO;always\n")
    write(Path("t.txt"), "وبعين التَّمر أحمد بن حنبل ولحنبل وزيد الخيل، عين. التمر")
    result = tag("t.txt", "--names", "n.csv")
    assert [name[:2] for name in found(result)] == [
        ("وبعين التَّمر", "LOC"),
        ("أحمد بن حنبل", "PERS"),
        ("ولحنبل", "PERS"),
        ("وزيد الخيل", "HERO"),
    ]
    assert (
        "lacks: HERO" in result.stderr and "HERO" in tag("t.txt", "--names", "n.csv", "--to", "html").stdout
    )


@pytest.mark.parametrize(
    ("option", "name", "text", "message"),
    [
        ("--names", "n.csv", "who\nزيد", "no column that is headed name"),
        ("--names", "n.csv", "name,rule\nزيد,maybe", "row 2: the rule 'maybe'"),
        ("--names", "n.csv", "name,rule\nزيد,always", "needs a label"),
        ("--names", "n.csv", "name,label\nزيد,LOC\nزَيد,ORG", "another way in n.csv, row 2"),
        ("--names", "n.csv", "name,label,rule\nزيد,PERS,never;always", "row 2: a name can't be both"),
        ("--names", "n.csv", "name,found_as\nزيد,عمرو", "row 2: its found_as"),
        ("--names", "n.csv", "name,located_as\nمكة,here", "row 2: its located_as"),
        ("--names", "n.csv", "name,rule,found_as\nزيد,never,more pages", "row with the count"),
        ("--names", "n.csv", "name,rule,lat,lon\nمكة,unlocated,1,2", "row 2: its rule is unlocated"),
        ("--names", "n.xlsx", "name", "not an xlsx workbook"),
        ("--places", "p.csv", "name,lat,lon\nمكة,95,1", "row 2: the latitude '95'"),
        ("--places", "p.csv", "name,lat,lon\nمكة,1,nan", "longitude 'nan'"),
        ("--places", "p.csv", "name\nمكة", "holds no place"),
        ("--places", "p.csv", "id,name,lat,lon\n1,a,1,1\n1,b,2,2", "other coordinates"),
        ("--places", "p.geojson", "[]", "not a GeoJSON"),
        ("--places", "p.geojson", '{"features": [1]}', "feature 1"),
    ],
)
def test_faulty_tables_are_refused(tag, option, name, text, message):
    assert message in tag("book", option, write(Path(name), text), fails=True).output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--to geojson", "--places thurayya"),
        ("--places turayya", "or thurayya"),
        ("--by page", "--to graphml"),
        ("--to graphml --nodes PEOPLE", "no type 'PEOPLE'"),
        ("lives --to tei", "one file a book"),
        ("--index --places places.csv --out places.csv --force", "also an input"),
        ("--index --names places.csv --out places.csv --force", "also an input"),
    ],
)
def test_refusals(tag, arguments, message):
    assert message in tag("book", *arguments.split(), fails=True).output


@pytest.mark.parametrize(
    ("arguments", "edges"),
    [
        ("", {("أحمد بن حنبل", "زيد"): 2, ("أحمد بن حنبل", "عمرو"): 1, ("زيد", "عمرو"): 1}),
        ("--by paragraph", {("زيد", "عمرو"): 1}),
        ("--by paragraph --nodes PERS,LOC", {("زيد", "عمرو"): 1, ("أحمد بن حنبل", "بمكة"): 1}),
        (
            "--by page",
            {("أحمد بن حنبل", "زيد"): 2, ("أحمد بن حنبل", "عمرو"): 1, ("زيد", "عمرو"): 1}
            | {("أحمد بن حنبل", "محمد"): 1, ("زيد", "محمد"): 1},
        ),
    ],
)
def test_networkx_opens_the_network(tag, arguments, edges):
    tag("lives", "--out", "n.graphml", *arguments.split())
    graph = networkx.read_graphml("n.graphml")
    name = dict(graph.nodes(data="label"))
    assert {tuple(sorted([name[a], name[b]])): weight for a, b, weight in graph.edges(data="weight")} == edges
    assert {(node["label"], node["count"]) for node in graph.nodes.values()} >= {("زيد", 3), ("محمد", 1)}


def test_text_stays_text_in_a_network_and_its_size_is_limited(tag, monkeypatch):
    write(Path("n.csv"), "name,spellings\n<a>&amp;\x01,زيد\n")
    tag("lives", "--names", "n.csv", "--out", "n.graphml")
    assert "<a>&amp; " in dict(networkx.read_graphml("n.graphml").nodes(data="label")).values()
    monkeypatch.setattr(network, "MAX_PAIRS", 3)
    assert "4 pairs" in tag("lives", "--to", "graphml", fails=True).output


def test_python_gives_what_the_command_does(tag, model_file):
    book = dem.tag_book(model_file, "lives", places="places.csv")
    assert [book.mentions[number].text for number in book.index[0].mentions] == ["بمكة"]
    assert book.geojson() == json.loads(tag("lives", "--places", "places.csv", "--to", "geojson").stdout)
    assert sorted(book.network().weights.values()) == [1, 1, 2] and "Located 1" in book.notes[0]
    for name in ("b.html", "b.xml", "b.graphml", "b.csv"):
        book.save(name)
        tag("lives", "--places", "places.csv", "--out", f"command-{name}")
        assert Path(name).read_bytes() == Path(f"command-{name}").read_bytes()
    for name, force, message in (("b.csv", False, "exists"), ("places.csv", True, "also an input")):
        with pytest.raises(dem.DemError, match=message):
            book.save(name, force=force)


@pytest.mark.parametrize("inputs", [["a/book.txt", "b/book.txt"], ["a", "b"], ["a", "b", "a/book.txt"]])
def test_books_with_one_file_name_stay_two(tag, inputs):
    write(Path("a/book.txt"), "قال زيد ثم زيد")
    write(Path("b/book.txt"), "\n\nقال زيد ثم محمد")
    row = table(tag(*inputs, "--index").stdout)[0]
    assert row["books"] == "a/book.txt (2); b/book.txt (1)"
    assert row["pages"] == "a/book.txt: line 1, b/book.txt: line 3"
    assert records(tag(*inputs, "--index", "--to", "jsonl").stdout)[0]["books"] == {
        "a/book.txt": 2,
        "b/book.txt": 1,
    }
    assert [record["source"] for record in records(tag(*inputs).stdout)] == ["a/book.txt", "b/book.txt"]
    page = tag(*inputs, "--to", "html").stdout
    assert page.count("<h1") == 2 and "a/book</cite>&lrm; (2)" in page and "b/book</cite>&lrm; (1)" in page
    tag(*inputs, "--out", "out/")
    assert sorted(file.as_posix() for file in Path("out").rglob("*.jsonl")) == [
        "out/a/book.txt.jsonl",
        "out/b/book.txt.jsonl",
    ]


def test_the_outputs_of_namesakes_stay_inside_their_folder(tag, tmp_path):
    folders = [write(tmp_path / name / "book.txt", "قال زيد").parent for name in "ab"]
    tag(*folders, "--out", "out/")
    assert len(list(Path("out").glob("[ab]/book.txt.jsonl"))) == 2


@pytest.mark.parametrize("start", ["{}", "../{.name}"])
def test_namesakes_from_outside_the_working_folder_get_a_file_each(tag, tmp_path, start):
    for name in "ab":
        write(tmp_path / name / "book.txt", "قال زيد")
    tag(*(f"{start.format(tmp_path)}/{name}/book.txt" for name in "ab"), "--out", "out/")
    assert sorted(Path("out").rglob("*.jsonl")) == [Path(f"out/{name}/book.txt.jsonl") for name in "ab"]


def test_a_scans_number_is_not_cited_as_a_page():
    cited = [PageReference("", *page).cited() for page in [(None, "scan 12"), (1, 12), (None, None, 3)]]
    assert cited == ["scan 12", "p. 1/12", "line 3"]


def test_openitis_books_go_by_author_and_title():
    sources = ["x/0748Dhahabi.Mustamlah.ShamAY0034658-ara1.completed", "x/y.txt"]
    versions = ["0279Baladhuri.Futuh.JK001-ara1", "0279Baladhuri.Futuh.Shamela2-ara1"]
    assert list(short_names(sources + versions).values()) == ["0748Dhahabi.Mustamlah", "y.txt", *versions]
