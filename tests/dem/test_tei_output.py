from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

import dem
from dem.corpora.formats import tei
from dem.corpora.passages import Losses
from dem.tagging.tei_insertion import with_names
from dem.tagging.tei_output import RESPONSIBLE
from tests.support.books import BOOK, lookup_model, write

OURS = f' resp="{RESPONSIBLE}"'


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    return lookup_model(tmp_path_factory.mktemp("lists"))


def document(body):
    header = "<teiHeader><fileDesc><titleStmt><title>زيد</title></titleStmt></fileDesc></teiHeader>"
    root = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}<text><body>{body}</body></text></TEI>'
    return f'<?xml version="1.0"?>\n<?xml-model href="tei.rng"?><!-- مكة -->{root}'.encode()


def without_ours(xml):
    tree = etree.fromstring(xml).getroottree()
    for element in tree.xpath("//*[@resp=$ours]", ours=RESPONSIBLE):
        element.tag = "ours"
    etree.strip_tags(tree, "ours")
    return etree.tostring(tree, method="c14n")


def read(path):
    return tei.read(Path(path), "utf-8", Losses())


@pytest.mark.parametrize(
    ("body", "wanted"),
    [
        ("قال زيد &amp; بمكة", "قال <persName>زيد</persName> &amp; <placeName>بمكة</placeName>"),
        ("أحمد <lb/>بن<note>زيد</note> حنبل.", "<persName>أحمد <lb/>بن<note>زيد</note> حنبل</persName>."),
        ("<hi>أحمد</hi> بن <hi>حنبل</hi>", "<persName><hi>أحمد</hi> بن <hi>حنبل</hi></persName>"),
        ("<w>في</w><w>مكة</w>", "<w>في</w><placeName><w>مكة</w></placeName>"),
        ("<orgName>زيد</orgName> بني تميم", "<orgName>زيد</orgName> <orgName>بني تميم</orgName>"),
        (
            "أبو <choice><sic>بكز</sic><corr>بكر</corr></choice>",
            "<persName>أبو <choice><sic>بكز</sic><corr>بكر</corr></choice></persName>",
        ),
        (
            "<hi>قال أبو</hi> بكر",
            '<hi>قال <persName xml:id="dem-1" next="#dem-2">أبو</persName></hi> '
            '<persName xml:id="dem-2" prev="#dem-1">بكر</persName>',
        ),
    ],
)
def test_names_are_put_into_the_document_itself(command, model_file, body, wanted):
    source = document(f"<p>{body}</p>")
    output = command("tag", model_file, "-", "--to", "tei", input=source).stdout_bytes
    assert without_ours(output) == without_ours(source)
    root = etree.fromstring(output)
    etree.strip_attributes(root, "cert", "resp")
    assert f"<p>{wanted}</p>" in etree.tostring(root, encoding="unicode")


_PIECES = st.recursive(
    st.sampled_from(["a", " ", "b c", "\n d ", "<lb/>", '<lb break="no"/>', "<!--x-->", "<note>n</note>"]),
    lambda inner: st.tuples(st.sampled_from(["hi", "w", "q", "l"]), st.lists(inner, max_size=4)).map(
        lambda element: f"<{element[0]}>{''.join(element[1])}</{element[0]}>"
    ),
    max_leaves=8,
)


@given(st.lists(_PIECES, min_size=3, max_size=8), st.randoms(use_true_random=False))
def test_any_spans_go_into_any_markup_and_come_out_again(tmp_path_factory, pieces, random):
    path = tmp_path_factory.getbasetemp() / "any.xml"
    path.write_bytes(source := document(f"<p>{''.join(pieces)}</p>"))
    tagged = []
    for passage in read(path):
        letters = [at for at, letter in enumerate(passage.text) if letter != " "]
        edges = sorted(random.sample(letters, random.randint(0, len(letters))))
        spans = zip(edges[::2], edges[1::2], strict=False)
        tagged.append(passage.with_entities(passage.entity(a, b + 1, "LOC") for a, b in spans))
    path.write_bytes(output := with_names(path, "utf-8", tagged, Losses()))
    assert without_ours(output) == without_ours(source)

    def named_letters(passages):
        return "".join(entity.text for passage in passages for entity in passage.entities).replace(" ", "")

    assert named_letters(read(path)) == named_letters(tagged)


def test_other_input_becomes_plain_tei_with_its_pages_and_sections(command, model_file):
    text = BOOK + "### $ عمرو\n# قال > &amp; \x01 زيد\n"
    command("tag", model_file, write(Path("book"), text), "--out", "book.xml")
    passages = read("book.xml")
    assert [entity[2:4] + entity[5:8] for passage in passages for entity in passage.entities] == [
        entity[2:4] + entity[5:8] for entity in dem.load(model_file).tag(text)
    ]
    assert (passages[0].title, passages[-1].text) == ("book", "قال > &amp; زيد")
    command("tag", model_file, write(Path("empty.txt"), ""), "--out", "empty.xml")
    assert read("empty.xml") == []


def test_a_real_edition_comes_back_whole(command, model_file, data):
    source = next((data / "tafsir").glob("sure_12*.xml"))
    output = command("tag", model_file, source, "--to", "tei").stdout_bytes
    assert OURS.encode() in output and without_ours(output) == without_ours(source.read_bytes())
