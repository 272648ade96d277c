"""The same names, however a text was spelled and saved."""

from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

import dem
from dem.corpora.arabic.normal_form import normal_tokens
from dem.corpora.formats import markdown, plain_text
from dem.corpora.notes import without_notes
from tests.support.books import records, write
from tests.support.saving import FORMATS, LINE_ENDS, SPELLINGS, f1, names_by_word, saved

INPUTS = Path(__file__).parents[1] / "corpora" / "inputs"
HEADER = "######OpenITI#\n#META#Header#End#\n"
LONG = "ثم سار الجيش حتى نزل على النهر وأقام به أياما كثيرة " * 4


@pytest.fixture(scope="module")
def arabic():
    return dem.load("arabic")


@pytest.fixture(scope="module")
def real_paragraphs(data):
    """Of a development book."""
    [book] = (data / "chronicles").glob("0463IbnCabdBarr.Inbah*")
    passages = markdown.passages([book.read_bytes().decode()])
    return [text for passage in passages if (text := " ".join(passage.prose.split()))]


def names(entities):
    return [without_notes(entity.text) for entity in entities]


@settings(max_examples=60)
@given(
    start=st.integers(0, 300),
    spellings=st.lists(st.sampled_from(list(SPELLINGS)), max_size=1),
    name=st.sampled_from(list(FORMATS)),
    line_end=st.sampled_from(LINE_ENDS),
)
def test_a_real_passage_gives_the_same_names(
    arabic, real_paragraphs, tmp_path_factory, start, spellings, name, line_end
):
    folder, paragraphs = (
        tmp_path_factory.mktemp("saved"),
        [LONG, "ونزل خالد بن الوليد بدمشق.", *real_paragraphs[start : start + 12]],
    )
    clean = names_by_word(dem.tag_book(arabic, saved(paragraphs, folder, "book.txt")))
    for spelling in spellings:
        paragraphs = list(map(SPELLINGS[spelling], paragraphs))
    file = saved(paragraphs, folder, name, line_end)
    book = dem.tag_book(arabic, file)
    assert clean and names_by_word(book) == clean
    for passage in book.passages:
        if passage.offset is not None:
            assert file.read_bytes().decode().startswith(passage.text, passage.offset)
        assert all(passage.prose[e.start : e.end].split() == e.text.split() for e in passage.entities)


def test_a_whole_real_book_gives_the_same_names(arabic, real_paragraphs, tmp_path):
    clean = names_by_word(dem.tag_book(arabic, saved(real_paragraphs, tmp_path, "book.txt")))
    typed = real_paragraphs
    for spelling in ("alif wasla", "Urdu ha", "Persian kaf and ya", "vowels", "Latin commas"):
        typed = list(map(SPELLINGS[spelling], typed))
    found = names_by_word(dem.tag_book(arabic, saved(typed, tmp_path, "wrapped.txt", "\r\n")))
    assert len(clean) > 3000 and f1(clean, found) >= 99.5


@pytest.mark.parametrize("name", ["wrapped-crlf.txt", "md-wrapped-crlf.mARkdown"])
def test_a_wrapped_line_is_no_paragraph(arabic, name):
    found = dem.tag_book(arabic, INPUTS / name).mentions
    assert names(found) == ["محمد بن إسماعيل بن إبراهيم البخاري", "خالد بن الوليد", "بدمشق"]


def test_alif_wasla_and_zero_width_spaces(arabic):
    text = (INPUTS / "alif-wasla.txt").read_text("utf-8")
    found = arabic.tag(text)
    assert [e[:3] for e in found] == [e[:3] for e in arabic.tag(text.replace("ٱ", "ا"))]
    assert "ٱلبصرة" in names(found) and "ٱلناس" not in names(found)
    assert names(dem.tag_book(arabic, INPUTS / "zero-width.txt").mentions)[:2] == ["أحمد بن حنبل", "البصرة"]


def test_reversed_text_is_refused(arabic):
    with pytest.raises(dem.DemError, match=r"visual-order.txt has its Arabic letters in visual order"):
        dem.tag_book(arabic, INPUTS / "visual-order.txt")
    with pytest.raises(dem.DemError, match="visual order"):
        arabic.tag("رحل أحمد بن حنبل إلى البصرة ثم عاد إلى الكوفة"[::-1])


@pytest.mark.parametrize(
    ("typed", "normal"),
    [
        ("دخل علی بن موسی علی القاضی", "دخل علي بن موسى على القاضي"),
        ("دخل علی على القاضی", "دخل علي على القاضي"),
        ("ٱلْحَمْدُ ﷲ ﷺ ـــ , ١٢", "الحمد الله ﷺ ـــ ، 12"),
        ("José हिंदी 1,5", "José हिंदी 1,5"),
    ],
)
def test_the_normal_form(typed, normal):
    assert normal_tokens(typed.split()) == normal.split()


@pytest.mark.parametrize(("name", "biographies"), [("eis1600-ids.EIS1600", 2), ("eis1600-miu.EIS1600", 1)])
def test_eis1600(arabic, name, biographies):
    book = dem.tag_book(arabic, INPUTS / name)
    assert [(e.text, e.volume, e.page, e.section) for e in book.mentions[:3]] == [
        (text, 1, 22, "أحمد بن حنبل") for text in ("أحمد بن حنبل", "البصرة", "بغداد")
    ]
    assert book.passages[-1].section_number == biographies
    assert all("ء" < token[0] <= "ي" for passage in book.passages for token in passage.tokens()[0])


def test_eis1600s_own_tags_and_its_lighter_form(arabic):
    text = f"{HEADER}\n# | باب\n\n# $ زيد\n\n::UNDEFINED::\nعن ÜP3X أحمد NAS2 بن حنبل ÜY3D0241Y ÜT1D ببغداد"
    assert [(e.text, e.section) for e in arabic.tag(text)][-2:] == [
        ("أحمد بن حنبل", "زيد"),
        ("ببغداد", "زيد"),
    ]


@pytest.mark.parametrize(
    "gap",
    [
        "\n\n\f",
        "\n\n- 14 -\n\n\f",
        "\r\n\r\n(2/14)\r\n\r\n\f",
        " [ص: 14] ",
        " (ص 15) ",
        "[^1] ",
        " [ورقة 12 ب] ",
        "\n\n(2/14)\n\n________\n\n",
        "\n\nالجزء: 2 ¦ الصفحة: 14\n\n",
    ],
)
def test_a_name_stays_whole_across_a_page_break(arabic, gap):
    found = arabic.tag(f"وفيها توفي أبو بكر أحمد بن علي{gap}الخطيب البغدادي وكان حافظا.")
    assert names(found)[0].replace("- 14 - ", "") == "أبو بكر أحمد بن علي الخطيب البغدادي"


def test_footers_give_pages_and_are_not_read_back_as_text(command, tmp_path):
    text = "نزل خالد بن الوليد بدمشق.\nالجزء: 2 ¦ الصفحة: 14\n\nثم رحل إلى مكة.\nالجزء: 2 ¦ الصفحة: 15\n"
    command("tag", "arabic", write(tmp_path / "b.txt", text), "--out", "b.jsonl")
    found = [
        (e["volume"], e["page"]) for r in records(Path("b.jsonl").read_text("utf-8")) for e in r["entities"]
    ]
    assert found == [(2, 14), (2, 14), (2, 15)]
    assert not any("الصفحة" in sentence.tokens for sentence in dem.load_corpus("b.jsonl"))


@pytest.mark.parametrize(
    ("heading", "text", "name"),
    [
        ("12 - عبد الله بن عمر", "بن الخطاب القرشي، صاحب رسول الله.", "عبد الله بن عمر بن الخطاب القرشي"),
        ("علي بن خلف", "ابن أحمد بن هذيل، من أهل قرطبة.", "علي بن خلف ابن أحمد بن هذيل"),
        ("3 - محمد بن أحمد اللخمي، أبو", "عبد الله، نزيل شاطبة.", "محمد بن أحمد اللخمي، أبو عبد الله"),
        ("4 - عبد الله بن علي", "الهلالي الغرناطي، سمع أباه.", "عبد الله بن علي الهلالي الغرناطي"),
        ("5 - خطاب بن عمر", "خطاب بن عمر بن مهنا، ولد بعجلون.", "خطاب بن عمر"),
        ("6 - أبو منصور السمعاني", "ابن عمي، سمع أباه.", "أبو منصور السمعاني"),
    ],
)
@pytest.mark.parametrize(
    ("file", "layout"),
    [
        ("b.mARkdown", HEADER + "### $ {}\n# {}\n"),
        ("b.txt", "{}\n\n{}\n"),
        ("b.html", "<html><h2>{}</h2><p>{}</p></html>"),
        ("b.xml", "<TEI><text><body><div><head>{}</head><p>{}</p></div></body></text></TEI>"),
    ],
)
def test_a_heading_runs_on_into_its_biography(arabic, tmp_path, heading, text, name, file, layout):
    found = dem.tag_book(arabic, write(tmp_path / file, layout.format(heading, text))).mentions
    assert names(found)[0] == name


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (
            "b.xml",
            "<TEI><text><body><div><p>مات خالد بن الوليد</p><p>الطبري يرويه.</p></div></body></text></TEI>",
        ),
        ("b.html", "<html><table><tr><td>2 - سفيان الثوري</td><td>ابن المبارك</td></tr></table></html>"),
        ("b.mARkdown", f"{HEADER}### $ 12 - الأخفش\n# ابن قتيبة ذكره في المعارف."),
        ("b.txt", "رحل إلى\u200cالبصرة، الجزء: 4 - الصفحة: 412 ثم نزل بمكة"),
    ],
)
def test_two_names_stay_two(arabic, tmp_path, file, text):
    found = dem.tag_book(arabic, write(tmp_path / file, text)).mentions
    assert [entity.page for entity in found] == [None, None]


@pytest.mark.parametrize("heading", ["حمص", "12 - فاطمة بنت علي"])
@pytest.mark.parametrize(("word", "paragraphs"), [("ابنه", 2), ("ابنُهُ", 2), ("ابنة", 1), ("ابنۃ", 1)])
def test_his_son_begins_a_paragraph_and_a_daughter_of_goes_on(heading, word, paragraphs):
    assert len(list(plain_text.passages([f"{heading}\n\n{word} عبد الله بن عمر، سمع أباه."]))) == paragraphs


def test_a_list_of_names_is_not_run_together(arabic):
    listed = ["أحمد بن حنبل", "ابن سينا", "ابن رشد", "البخاري", "أبو بكر الصديق"]
    assert len(list(plain_text.passages(["\n\n".join(listed)]))) == len(listed)


def test_a_name_that_runs_on_is_read_back_from_markdown(command, tmp_path):
    book = write(tmp_path / "b.mARkdown", f"{HEADER}### $ عبد الله بن عمر\n# بن الخطاب، صاحب رسول الله.\n")
    command("tag", "arabic", book, "--out", "tagged.mARkdown")
    assert "### $ @PER06 عبد الله" in Path("tagged.mARkdown").read_text("utf-8")
    assert [tuple(s.spans) for s in dem.load_corpus("tagged.mARkdown")] == [(dem.Span(0, 6, "PERS"),)]


def test_a_name_that_runs_on_is_put_into_tei_in_parts(command, tmp_path):
    body = "<div><head>عبد الله بن عمر</head><p>بن الخطاب، صاحب رسول الله.</p></div>"
    file = write(tmp_path / "b.xml", f"<TEI><text><body>{body}</body></text></TEI>")
    parts = etree.fromstring(command("tag", "arabic", file, "--to", "tei").stdout_bytes).findall(
        ".//persName"
    )
    assert [(part.text, part.get("next")) for part in parts] == [
        ("عبد الله بن عمر", "#dem-2"),
        ("بن الخطاب", None),
    ]


def test_a_corpus_teaches_the_same_however_it_was_typed():
    sample, respelled = dem.load_corpus("sample:train"), SPELLINGS["Urdu ha"]
    typed = sample.with_sentences(replace(s, tokens=tuple(map(respelled, s.tokens))) for s in sample)
    clean, other = (dem.run(train, "sample", learners="crf", ensembles="vote") for train in (sample, typed))
    assert clean.scores == other.scores


def test_a_model_of_persian_is_shown_its_own_letters():
    sentences = [dem.Sentence((who, "گفت", "چیست"), (dem.Span(0, 1, "PERS"),)) for who in ("علی", "کاوه") * 3]
    model = dem.train(dem.Corpus("persian", tuple(sentences)), learners="gazetteer", ensembles="vote")
    assert not model.conventions.reads_arabic and names(model.tag("کاوه گفت")) == ["کاوه"]


class TakesAll(dem.Learner):
    def fit(self, corpus):
        return self

    def predict(self, sentences):
        return dem.Prediction.from_spans(
            [dem.Sentence(s.tokens, (dem.Span(0, len(s), "PERS"),)) for s in sentences]
        )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("145 - زيد بن ثابت", ["زيد بن ثابت"]),
        ("١٤٥ زيد بن ثابت", ["زيد بن ثابت"]),
        ("12/3 ـ زيد بن ثابت", ["زيد بن ثابت"]),
        ("زيد بن ثابت\n146 - عمرو بن نفيل", ["زيد بن ثابت", "عمرو بن نفيل"]),
        ("7) Louis 14", ["Louis 14"]),
        ("50 Cent", ["50 Cent"]),
    ],
)
def test_a_serial_number_is_never_part_of_a_name(text, found):
    assert names(dem.train("sample", learners=TakesAll, ensembles="vote").tag(text)) == found


@pytest.mark.parametrize("line_end", LINE_ENDS)
@pytest.mark.parametrize(
    ("lines", "paragraphs"),
    [
        (["ذكر خالد", LONG, "قال", LONG], 4),
        ([LONG, "", LONG, "", "قال خالد", "بن الوليد"], 3),
        (([LONG[:60]] * 7 + ["وانصرف"]) * 4, 4),
        (["ومنهم", "(1) مالك بن أنس", "(2) أبو يوسف", "(3) البخاري"], 3),
        (([LONG[:130]] * 2 + ["وانصرف"] * 3) * 8, 24),
        (([LONG[:199]] * 3 + ["وانصرف", ""]) * 2, 2),
        (["قال", "\u200f \xa0", "ثم قال"], 2),
    ],
)
def test_where_plain_paragraphs_end(lines, paragraphs, line_end):
    found = list(plain_text.passages([line_end.join(lines)]))
    assert len(found) == paragraphs and all(passage.text.endswith(line_end) for passage in found[:-1])


def test_a_byte_order_mark_changes_no_identifier_and_no_correction(arabic, tmp_path):
    text, books = "نزل خالد بن الوليد بدمشق.\n\nثم رجع خالد إلى حلب.", []
    start = text.index("حلب")
    names = write(tmp_path / "names.csv", f"name,label,where\nحلب,ORG,@{start}-{start + 3}\n")
    for mark in ("", "\ufeff"):
        books.append(
            dem.tag_book(arabic, write(tmp_path / "book.txt", mark + text), names=names, people=True)
        )
    assert books[0].mentions == books[1].mentions and books[1].mentions[-1].label == "ORG"
