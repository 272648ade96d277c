import csv
import io
import json
import os
import re
import subprocess
import sys

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dem
from dem.books import dispatching, tagging
from dem.books.sources import files as sources
from dem.corpora import paragraphs
from dem.learners.workers.pool import Workers
from dem.models import finding
from tests.support.books import BOOK, content, lookup_model, records, write

TEXT = "قال ﷺ.\r\n\r\n  وببغداد زيد\u2028\U0001ee00 مُحَمَّد"
IN_BOOK = [
    ("مكة", 1, 7),
    ("مالك بن أنس", 1, 7),
    ("أبو بكر", 1, 7),
    ("بمكة", 1, 7),
    ("أحمد بن حنبل", 1, 7),
    ("ببغداد", 2, 1),
    ("لأبي بكر", 2, 1),
    ("بني تميم", 2, 1),
    ("المدينة", 2, 1),
    ("زيد", None, None),
    ("مكة", None, None),
]


@pytest.fixture(scope="module")
def model_file(tmp_path_factory):
    return lookup_model(tmp_path_factory.mktemp("lists"))


@pytest.fixture(scope="module")
def model(model_file):
    return dem.load(model_file)


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    file = tmp_path_factory.mktemp("classic") / "model.dem"
    dem.train("sample:train", ensembles="dem-paper,vote", learners="pattern,crf,svm").save(file)
    return file


@pytest.fixture(scope="module")
def classic_model(classic):
    return dem.load(classic)


@pytest.fixture
def tag(command, model_file, tmp_path):
    write(tmp_path / "book", BOOK)
    write(tmp_path / "a.txt", TEXT)
    return lambda *arguments, **options: command("tag", model_file, *arguments, **options)


def names(found):
    return [entity["text"] for record in found for entity in record["entities"]]


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_offsets_point_into_the_original(model, tag):
    assert [TEXT[e.start : e.end] for e in model.tag(TEXT)] == ["وببغداد", "زيد", "مُحَمَّد"]
    found = records(tag("a.txt").stdout)
    assert names(found) == ["وببغداد", "زيد", "مُحَمَّد"]
    for record in found:
        assert TEXT.startswith(record["text"], record["offset"])
        for entity in record["entities"]:
            assert record["text"][entity["start"] : entity["end"]] == entity["text"]
            assert 0 < entity["confidence"] < 1
    assert all(
        TEXT[int(r["start"]) : int(r["end"])] == r["text"] for r in table(tag("a.txt", "--to", "csv").stdout)
    )


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["زيد", " ", "\n\n", "\ufeff", "\u0670", "ـــ", "،", "بن", "\u200f", "مكة"])))
def test_any_text_is_tagged_in_place(classic_model, pieces):
    text = "".join(pieces)
    entities = classic_model.tag(text)
    assert all(text[e.start : e.end] == e.text and e.text[0] != "،" != e.text[-1] for e in entities)


@pytest.mark.parametrize("before", range(1997, 2002))
def test_a_name_on_a_forced_seam_comes_out_once_and_whole(model, before):
    assert [e.text for e in model.tag("قال " * before + "أحمد بن حنبل" + " قال" * 60)] == ["أحمد بن حنبل"]


def test_an_endless_line_comes_in_pieces_that_cut_no_name(tag, tmp_path, monkeypatch):
    monkeypatch.setattr(paragraphs, "MAX_PASSAGE", 3001)
    text = "قال قال قال قال أحمد بن حنبل " * 700
    found = records(tag(write(tmp_path / "line.txt", text)).stdout)
    assert len(found) > 6 and "".join(record["text"] for record in found) == text
    assert names(found) == ["أحمد بن حنبل"] * 700


def test_output_begins_before_the_input_has_been_read(model, monkeypatch):
    monkeypatch.setattr(paragraphs, "MAX_PASSAGE", 3000)
    monkeypatch.setattr(finding, "BATCH_WORDS", 1000)
    chunks = iter(["قال زيد " * 500] * 100)
    next(finding.batches(finding.passages_of(model, chunks, "", is_markdown=False)))
    assert len(list(chunks)) > 80


def test_io_models_part_names_at_conjunctions_and_punctuation(tmp_path):
    rows = "قال O|زيد PERS|وعمرو PERS|، PERS|وهب PERS|، PERS|ثم O||عمرو PERS|بن PERS|وهب PERS|قال O||" * 9
    file = write(tmp_path / "io.conll", rows.replace("|", "\n"))
    model = dem.train(file, learners="lr", ensembles="vote")
    found = model.tag("قال زيد وعمرو، وهب، ثم\n\nعمرو بن وهب قال")
    assert [entity.text for entity in found] == ["زيد", "وعمرو", "وهب", "عمرو بن وهب"]


@pytest.mark.parametrize("book", [BOOK, BOOK.replace("\n", "\r\n"), BOOK.replace("~~بن", "# بن")])
def test_names_in_markdown_have_pages_and_run_on_across_markup(model, tag, book):
    assert [(e.text, e.volume, e.page) for e in model.tag(book)] == IN_BOOK
    found = records(tag("-", input=book.encode()).stdout)
    assert [(e["text"], e["volume"], e["page"]) for r in found for e in r["entities"]] == IN_BOOK


@pytest.mark.parametrize(
    ("mark", "encoding"), [("", "utf-8"), ("\ufeff", "utf-8"), ("", "cp1256"), ("", "utf-16")]
)
def test_markdown_output_keeps_every_other_byte(tag, tmp_path, mark, encoding):
    book = write(tmp_path / "b", mark + BOOK.replace("\n", "\r\n"), encoding)
    tagged = tag(book, "--to", "markdown", "--encoding", encoding).stdout_bytes.decode(encoding)
    assert re.sub(r"@[A-Z]+\d+ ", "", tagged).encode(encoding) == book.read_bytes()
    for piece in ("@PER03 مالك بن", "@TOP11 بمكة", "@PER03 أحمد Page", "(@TOP11 ببغداد)", "@PER12 لأبي بكر"):
        assert piece in tagged


def test_a_page_marker_does_not_join_a_heading_to_its_text(tag):
    found = records(tag("-", input=f"{BOOK}### | ذكر أحمد PageV02P002\n# قال زيد".encode()).stdout)
    assert found[-1]["text"] == "# قال زيد"


def test_tags_already_in_a_book_are_kept(tag, tmp_path):
    book = write(tmp_path / "b.mARkdown", "# قال @P02 زيد الخير في مكة\n")
    assert tag(book, "--to", "markdown").stdout == "# قال @P02 زيد الخير في @TOP01 مكة\n"


@pytest.mark.parametrize("to", ["jsonl", "conll", "doccano", "label-studio", "markdown"])
def test_output_reads_back_as_a_corpus(tag, to):
    tag("book", "--to", to, "--out", "tagged", "--map", "ORG=SOC")
    corpus = dem.load_corpus("tagged", "train")
    assert [" ".join(s.tokens[a:b]) for s in corpus for a, b, _ in s.spans] == [name for name, *_ in IN_BOOK]
    assert not any("Page" in token for sentence in corpus for token in sentence.tokens)


def test_label_studio_gets_predictions(tag):
    task = json.loads(tag("a.txt", "--to", "label-studio").stdout)[1]
    value = task["predictions"][0]["result"][0]["value"]
    assert task["data"]["text"][value["start"] : value["end"]] == value["text"] == "وببغداد"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.conll", "قال\nزيد\n#\n\nمكة\n"),
        ("t.txt", "قال O\nزيد B-ORG\n# O\n\nمكة O\n"),
        ("t.csv", "Token\nقال\nزيد\n#\n\nمكة\n"),
        ("t.jsonl", '{"text": "قال زيد #"}\n{"data": {"text": "مكة"}}\n'),
    ],
)
def test_token_files_keep_their_tokens_and_sentences(tag, tmp_path, name, text):
    tag(write(tmp_path / name, text), "--out", "out.conll")
    wanted = [(["قال", "زيد", "#"], [(1, 2, "PERS")]), (["مكة"], [(0, 1, "LOC")])]
    assert content(dem.load_corpus("out.conll")) == wanted


def test_a_token_file_is_tagged_as_a_test_corpus_is(command, classic):
    command("corpora", "convert", "sample:test", "test.conll")
    command("tag", classic, "test.conll", "--out", "out.conll", "--ensemble", "vote")
    wanted = dem.load(classic).using("vote").predict(dem.load_corpus("sample:test").sentences).spans()
    assert [sentence.spans for sentence in dem.load_corpus("out.conll")] == wanted


def test_the_index_groups_spellings_and_clitics(tag, tmp_path):
    more = "# مكه وَبِمَكَّةَ للمدينة أبا بكر، بكر، زيدا PageV02P009\n"
    rows = table(tag(write(tmp_path / "b", BOOK + more), "--index").stdout)
    index = {row["name"]: (int(row["count"]), row["pages"]) for row in rows}
    assert index["مكة"] == (5, "p. 1/7, 2/9")
    assert index["أبو بكر"] == (3, "p. 1/7, 2/1, 2/9")
    assert [index[name][0] for name in ("المدينة", "زيد", "بكر", "بنو تميم")] == [2, 2, 1, 1]
    assert records(tag("a.txt", "--index", "--to", "jsonl").stdout)[0]["places"] == [
        {"source": "a.txt", "line": 3}
    ]


def test_text_stays_text_in_spreadsheets(tag, tmp_path):
    write(tmp_path / "f.txt", "=1+1 زيد")
    assert table(tag("f.txt", "--to", "csv").stdout)[0]["context"] == "'=1+1 زيد"
    tag("f.txt", "--out", "f.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "f.xlsx").active["F2"]
    assert (cell.value, cell.data_type) == ("=1+1 زيد", "s")


def test_a_folder_gives_one_file_an_input_whatever_the_jobs(tag, tmp_path, monkeypatch):
    monkeypatch.setattr(tagging, "GROUP_WORDS", 1)
    for name, text in {
        "a.txt": TEXT,
        "deep/book": BOOK,
        "empty.txt": "",
        ".hidden": "x",
        "book.yml": "x",
    }.items():
        write(tmp_path / "in" / name, text)
    outputs = []
    for jobs in (1, 2):
        tag("in", "--out", f"out{jobs}", "--jobs", jobs)
        folder = tmp_path / f"out{jobs}"
        outputs.append({str(f.relative_to(folder)): f.read_text("utf-8") for f in folder.rglob("*.jsonl")})
    assert outputs[0] == outputs[1] and sorted(outputs[0]) == [
        "a.txt.jsonl",
        "deep/book.jsonl",
        "empty.txt.jsonl",
    ]
    assert len(names(records(outputs[0]["deep/book.jsonl"]))) == len(IN_BOOK)


@pytest.mark.parametrize("out", ["new.jsonl", "new/", "new.xlsx", "."])
def test_an_error_leaves_no_output(tag, tmp_path, monkeypatch, out):
    monkeypatch.setattr(sources, "CHUNK", 20)  # so that the fault is met only after work has begun
    write(tmp_path / "z.txt", "a" * 99 + "\nزيد", "cp1256")
    before = set(tmp_path.rglob("*"))
    message = tag("a.txt", "z.txt", "--out", out, fails=True).output
    assert "z.txt, line 2" in message and "give it apart" in message
    assert set(tmp_path.rglob("*")) == before


def test_ctrl_c_leaves_no_output(tag, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(tagging, "find", interrupt)
    before = set(tmp_path.rglob("*"))
    tag("book", "--out", "new.html", fails=True)
    assert set(tmp_path.rglob("*")) == before


def test_an_interrupted_folder_goes_on_from_the_cache(tag, tmp_path, monkeypatch):
    monkeypatch.setenv("DEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(dispatching, "_LONG_WORK", 0)
    monkeypatch.setattr(tagging, "GROUP_WORDS", 1)
    for name in "abc":
        write(tmp_path / "in" / name, BOOK)
    whole, tagged = tag("in", "--jobs", 1).stdout, []

    def interrupted_once(model, group):
        tagged.append(group[0][0].source)
        if len(tagged) == 3:
            raise KeyboardInterrupt
        return finding.find(model, group)

    monkeypatch.setattr(tagging, "find", interrupted_once)
    tag("in", "--jobs", 1, fails=True)
    assert tag("in", "--jobs", 1).stdout == whole and tagged == ["a", "b", "c", "c"]
    assert not list((tmp_path / "cache").rglob("*.zip"))


def test_arabic_tags_a_long_text_on_all_the_cores():
    arabic = dem.load("arabic")
    jobs = [
        dispatching.Dispatcher.of(arabic, Workers(), "auto", size).workers.jobs for size in (10**5, 10**7)
    ]
    assert jobs == [1, None]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "no file or folder"),
        (["book", "--out", "a.txt", "--to", "csv"], "--force"),
        (["book", "--out", "book", "--force"], "also an input"),
        (["book", "--to", "xlsx"], "--out"),
        (["book", "--index", "--to", "conll"], "index can't be"),
        (["book", "a.txt", "--to", "markdown"], "one file a book"),
        (["book", "--ensemble", "dem"], "no ensemble in this model named 'dem'"),
        (["book", "--encoding", "klingon"], "no encoding"),
    ],
)
def test_refusals(tag, arguments, message):
    assert message in tag(*arguments, fails=True).output


def test_min_confidence(tag):
    assert names(records(tag("book", "--min-confidence", 1).stdout)) == []


def test_pipes_are_utf8_under_any_locale(model_file):
    result = subprocess.run(
        [sys.executable, "-c", "from dem.cli import main; main()", "tag", model_file],
        input="فتح بغداد".encode(),
        capture_output=True,
        env={**os.environ, "PYTHONIOENCODING": "cp1252", "LC_ALL": "C", "PYTHONUTF8": "0"},
        check=True,
    )
    assert names(records(result.stdout.decode())) == ["بغداد"]


def test_a_real_book_comes_back_exactly(tag, data):
    [book] = (data / "openiti").glob("*MukhtalafQabail*")
    tagged = tag(book, "--to", "markdown").stdout_bytes
    assert b"@PER01" in tagged and re.sub(rb"@[A-Z]+\d+ ", b"", tagged) == book.read_bytes()


def test_explain_shows_the_members_predictors_and_a_true_path(command, classic):
    text = "قال " * 48 + "أحمد بن صالح"  # across a seam
    entities = json.loads(command("explain", classic, text, "--json").stdout)["entities"]
    assert [(e["text"], e["confidence"]) for e in entities] == [
        (e.text, e.confidence) for e in dem.load(classic).tag(text)
    ]
    tests = 0
    for token in entities[0]["tokens"]:
        members = token["members"]
        assert {"pattern", "crf"} <= members.keys() and "MCT" in members["crf"]["predictors"]
        for name, _, label in (step.split(" ") for step in token["path"] if " = " in step):
            assert (members[name]["label"] if name in members else token["other_predictors"][name]) == label
            tests += 1
    assert tests and "Path: " in command("explain", classic, text).stdout


def test_explain_says_when_there_is_no_tree_or_no_name(command, model_file):
    said = command("explain", model_file, "قال زيد").stdout
    assert "no path" in said and "gazetteer" in said and "Path: " not in said
    assert "found no names" in command("explain", model_file, "قال").stdout
    assert "no text" in command("explain", model_file, " ", fails=True).output
