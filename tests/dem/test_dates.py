import csv
import json
import re
from datetime import date as day

import pytest
from lxml import etree

import dem
from dem.books.biographies.reading import find_biographies
from dem.books.biographies.years import life_years
from dem.books.stages.dates.actions import actions
from dem.books.stages.dates.dater import Dater
from dem.corpora.formats import markdown
from dem.corpora.passages import Passage
from tests.dem.test_tei_output import document, invalid, schema, without_ours  # noqa: F401
from tests.support.books import lookup_model, records, write

HEADER = "######OpenITI#\n#META#Header#End#\n\n"
ANNALS = f"""{HEADER}### | سنة ثلاث وثمانين وخمسمائة
# وفيها سار زيد إلى مكة في غرة رجب، ثم رحل إلى بغداد. PageV01P007
# وقتل صاحب بغداد.
### $ أحمد بن حنبل
# ولد سنة خمس وعشرين، ومات سنة ثلاث وثمانين وخمسمائة. سكن مكة.
"""


def dated(text):
    """Each زيد is a mention."""
    passages = []
    for one in markdown.passages([HEADER + text]):
        names = re.finditer("زيد|عمر(?: بن خالد)?", one.text)
        passages.append(one.with_entities(one.entity(*name.span(), "PERS") for name in names))
    return Dater()(passages, None)


def dates(text):
    return [date for passage in dated(text) for date in passage.dates]


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("سنة ثلاث وستين وثلاث مائة", (363, None, None, None, ())),
        ("سَنَةَ ثَلَاثٍ وَسِتِّينَ وَثَلَثِمِائَةٍ", (363, None, None, None, ())),
        ("سنة ثلاثماية و ثلاث وستین", (363, None, None, None, ())),
        ("سنة اثنتي (2) عشرة PageV01P002\n~~ومئتين3", (212, None, None, None, ())),
        ("سنة أريع وتمانين وستمائة", (684, None, None, None, ())),
        ("عام أحد وعشرين ومائة وألف", (1121, None, None, None, ())),
        ("١٢ رجب سنة (٤٣٧) هـ", (437, 7, 12, None, ())),
        ("لثلاث عشرة ليلة خلت من ذي الحجة سنة خمسمائة", (500, 12, 13, None, ())),
        ("لخمس بقين من شهر ربيع الآخر من سنة 583", (583, 4, 25, None, ())),
        ("سلخ صفر سنة 583", (583, 2, 29, None, ())),
        ("سنة 583 في ثالث عشري جمادى الأولى", (583, 5, 23, None, ())),
        ("العشر الأول من رمضان سنة 583", (583, 9, None, None, ())),
        ("في حدود الأربعمائة", (400, None, None, "about", ())),
        ("سنة نيف وستين ومائتين", (260, None, None, "after", ())),
        ("قبل سنة ثمانين وسبعمائة", (780, None, None, "before", ())),
        ("سنة تسع أو عشر ومائتين", (209, None, None, None, (210,))),
        ("سنة ثلاث - أو أربع - وتسعين وستمائة", (693, None, None, None, (694,))),
        ("سنة ثلاث وستين ومائة، وقيل: سنة أربع", (163, None, None, None, (164,))),
        ("سنة خمس أو أوائل سنة ست وثلاثين وخمسمئة", (535, None, None, None, (536,))),
        ("سنة ثمان، وقيل سنة سبع وخمسين", (58, None, None, None, (57,))),
        ("سنة ست\n# أو سبع وثمانين ومائة", (186, None, None, None, (187,))),
        ("في رجب ستة ثمان وسبعين وثلاث مائة", (378, 7, None, None, ())),
        ("سنة/15/ إحدى وثلاثين ومائة سنة الطاعون", (131, None, None, None, ())),
        ("بمصر خمس وثمانين ومائتين", (285, None, None, None, ())),
        ("في شوال، تسع وأربعين وثلاثمائة", (349, 10, None, None, ())),
        ("في عشر الثمانين والأربع مئة", (480, None, None, "about", ())),
    ],
)
def test_a_date_is_read_however_it_is_written(words, wanted):
    [date] = dates(f"# مات {words} وله ثمانون سنة.")
    assert (date.year, date.month, date.day, date.qualifier, date.alternatives) == wanted


def test_ages_durations_and_other_eras_are_no_dates():
    text = """# مات وهو ابن ثمانين سنة، وملك عشر سنين وسنة وثلاثة أشهر، وله في كل سنة ألف دينار.
# وكان سيد أهل السنة. وطبع سنة 1250 م، ثم سنة 1964، وذلك سنة تسعمائة للإسكندر. وهي مدينة وفيها مسجد.
# ومات في عشر المائة. ومات في المائة السابعة."""
    assert dates(text) == []


def test_the_span_is_gregorian_for_programs_and_julian_for_readers():
    hattin = dem.Date(start=0, end=0, text="", year=583, month=4, day=25)
    assert (hattin.ce, hattin.first_day, hattin.last_day) == (
        "1187-07-04",
        day(1187, 7, 11),
        day(1187, 7, 11),
    )
    assert hattin._replace(month=None, day=None).ce == "1187/1188"
    assert dem.Date(start=0, end=0, text="", year=1213, month=1, day=1).ce == "1798-06-15"


def test_the_narrative_keeps_its_year_through_flashbacks_and_footnotes():
    text = """# قال زيد في مقدمته.
### | سنة ثلاث وثمانين وخمسمائة
# فيها سار زيد. وكان قد ملكها زيد سنة سبعين. ثم عاد زيد.
# (1) توفي زيد سنة 620.
# وخرج زيد. وفي السنة التالية حج زيد.
# ثم دخلت سنة خمس وثمانين وفيها مات زيد.
"""
    assert years_of_names(text) == [None, 583, 570, 583, None, 583, 584, 585]


def years_of_names(text):
    return [one.date and one.date.year for passage in dated(text) for one in passage.entities]


def test_a_new_section_goes_back_to_its_annal_after_a_long_flashback():
    history = " ".join(f"وفي سنة {year} فتحت." for year in range(570, 585))
    text = f"""### | سنة 666
### || ذكر أنطاكية
# {history}
### || ذكر الرحيل
# وخرج زيد في ذي القعدة من السنة المذكورة.
### | سنة 667
"""
    assert years_of_names(text) == [666]


def test_a_month_alone_is_of_the_storys_year_outside_annals_too():
    text = "# وصل في سنة 661.\n# ورحل زيد يوم الاثنين ثالث عشر جمادى الآخرة."
    [date] = [one.date for passage in dated(text) for one in passage.entities]
    assert (date.year, date.month, date.day) == (661, 6, 13)


def test_the_first_century_is_known_by_the_lives_that_follow_and_not_by_a_kunya():
    def lives(years):
        return "".join(f"### $ فلان\n# مات سنة {year}.\n" for year in years)

    assert [date.year for date in dates(lives([748, 745, *range(30, 45), 105]))][2:4] == [30, 31]
    assert dates(lives([570, 575]) + "### $ فلان\n# قال أبو الخطاب: مات سنة 79.")[-1].year == 579


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("وصل زيد إلى مكة وبغداد", ["وصل", "وصل"]),
        ("سار زيد إلى مكة، وجرد جماعة إلى بغداد", ["سار", None]),
        ("لما وصل زيد إلى مكة جرد الأمير بجماعة من العسكر إلى بغداد", ["وصل", None]),
        ("خرج زيد للقاء أهل مكة وبغداد", [None, None]),
        ("نازل زيد مكة بعد إغارته على بغداد", ["نازل", None]),
        ("سار زيد وصحبته العساكر إلى مكة", ["سار"]),
    ],
)
def test_a_place_has_only_the_verb_of_its_own_clause(text, wanted):
    passage = Passage(text)
    found = re.finditer("(زيد)|مكة|و?بغداد", text)
    passage = passage.with_entities(passage.entity(*one.span(), "PERS" if one[1] else "LOC") for one in found)
    assert [action and action.verb for action in actions(passage)[1:]] == wanted


def test_a_year_stays_within_its_biography():
    text = "### $ فلان\n# رحل سنة عشرين وأربعمائة فلقي زيد.\n### $ فلان\n# سمع من زيد.\n"
    assert years_of_names(text) == [420, None]


@pytest.mark.parametrize(
    ("life", "wanted"),
    [
        ("ولد سنة ثلاث عشرة وأربعمائة، وتوفي سنة ست وتسعين.", (413, 496)),
        ("مولده سنة إحدى وتسعين ومات سنة إحدى وستين ومائة.", (91, 161)),
        ("توفي عمر سنة 410. ومات أبوه سنة 412. ورحل بعد وفاة شيخه سنة 415.", (None, None)),
        ("(370 - 437 هـ) سمع سنة 400.", (370, 437)),
        ("توفي يوم الأحد ودفن يوم الاثنين سنة 437.", (None, 437)),
        ("توفي بمنزله وصحبته من سنة 614، ومات في رجب سنة 643.", (None, 643)),
        ("قتل يوم فتح قرطبة سنة 403. وتوفي في حدود الأربع مائة.", (None, 403)),
        ("توفي بطليطلة أعادها الله من غير مرض فيما سمعت سنة 488.", (None, 488)),
        ("توفي بقرطبة. في رجب سنة 421.", (None, 421)),
        ("ولد بمصر. وفي سنة 400 أنشأ مسجدا. ومات غرقا. وذلك سنة 423.", (None, 423)),
        ("مات سنة خمس وخمسين ومائتين أيام المعتز.", (None, 255)),
        ("ولي القضاء إلى حين وفاته في سنة 488.", (None, 488)),
        ("توفي سنة 319. وقال ابنه: توفي سنة 323. وذكر أنه توفي سنة 323.", (None, 323)),
        ("حدث بالأندلس ومات فيها سنة 302.", (None, 302)),
        ("ولادته سنة 438 توفي في صفر سنة 517.", (438, 517)),
        ("حج مع والدي رحمه الله سنة 498.", (None, None)),
        ("من أهل مكة مات\n# سنة 113", (None, 113)),
        ("مات سنة 103.\n# عمر بن خالد. ولد سنة 490 ومات سنة 580.", (None, 103)),
        ("كان ثقة.\n# عمر بن خالد عنه حديث.\n# مات سنة 103.", (None, 103)),
    ],
)
def test_only_the_subjects_own_years_are_his(life, wanted):
    entry = [one for one in dated(f"### $ زيد {life}") if one.prose.strip()]
    assert tuple(date and date.year for date in life_years(entry, entry[0].entities[:1])) == wanted


def test_a_heading_at_the_top_of_its_page_gets_no_year_from_the_entry_before():
    book = dated(
        """### || أحمد بن خالد التجيبي
# أحمد بن خالد التجيبي، سمع بمصر.
### || سعيد بن نصر الطليطلي
# ومات سنة 322.
# سعيد بن نصر الطليطلي، سمع بمكة. مات سنة 395.
"""
    )
    found = find_biographies(book, lambda mention: mention.text)
    assert [(one.line, one.died.year) for one in found] == [(4, 322), (6, 395)]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return dem.load(lookup_model(tmp_path_factory.mktemp("lists")))


def test_each_output_has_the_year_and_its_evidence(model, tmp_path):
    places = write(tmp_path / "places.csv", "name,latitude,longitude\nمكة,21.4,39.8\nبغداد,33.3,44.4\n")
    book = dem.tag_book(model, write(tmp_path / "a.mARkdown", ANNALS), places=places, people=True)
    book.save(tmp_path / "map.geojson", by="mention")
    features = json.loads((tmp_path / "map.geojson").read_text("utf-8"))["features"]
    assert features == book.geojson(by="mention")["features"]
    fields = ("name", "start", "end", "verb", "subject", "subject_basis")
    assert [tuple(one["properties"][field] for field in fields) for one in features] == [
        ("مكة", "1187-09-13", "1187-09-13", "سار", "زيد", "named"),
        ("بغداد", "1187-09-13", "1187-09-13", "رحل", "زيد", "earlier clause"),
        ("بغداد", "1187-03-20", "1188-03-08", None, None, None),
    ]
    assert features[0]["properties"]["subject_person"] == book.mentions[0].person
    book.save(tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        row = list(csv.DictReader(file))[3]
    assert (row["year"], row["year_words"], row["year_page"]) == ("583", "سنة ثلاث وثمانين وخمسمائة", "1/7")
    book.save(tmp_path / "a.jsonl")
    life = records((tmp_path / "a.jsonl").read_text("utf-8"))[-1]
    assert [(one["year"], one["basis"]) for one in life["dates"]] == [
        (525, "century supplied"),
        (583, "written"),
    ]


def test_tei_has_dates_and_the_persons_that_its_names_point_to(model, tmp_path, invalid):  # noqa: F811
    source = document("<p>مات زيد بعد سنة <hi>خمس</hi> ومائة. وحج عمرو <date>سنة 107</date>.</p>")
    outputs = [tmp_path / "a.xml", tmp_path / "b.xml"]
    inputs = [write(tmp_path / "a.mARkdown", ANNALS), write(tmp_path / "in.xml", source.decode())]
    for path, out in zip(inputs, outputs, strict=True):
        dem.tag_book(model, path, people=True, out=out)
        tree = etree.parse(out)
        assert set(tree.xpath("//@ref")) == {f"#{id_}" for id_ in tree.xpath("//@xml:id")} != set()
    assert [date.get("notBefore-custom") for date in tree.iter("{*}date")] == ["0105", None]
    etree.strip_elements(tree, "{*}standOff")
    assert without_ours(etree.tostring(tree, encoding="utf-8")) == without_ours(source)
    assert invalid(*outputs) == []
