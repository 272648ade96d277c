"""No output takes the place of an input, or of another command's result."""

import shutil
from pathlib import Path

import pytest

import dem
from dem.corpora.files import atomic, check_new_file, files_in, read_text
from dem.corpora.guard import guarding
from dem.experiments.runs.folder import fresh_folder
from tests.support.processes import ROOT

QUICK = {"learners": "pattern,svm", "ensembles": "vote"}
OPTIONS = "--learners pattern,svm --ensembles vote"
LISTED = '--learners gazetteer,svm --ensembles vote --set gazetteer.lists={"LOC":"book.txt"}'


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outputs")
    for name in ("t.conll", "u.conll"):
        shutil.copy(ROOT / "corpora/sample/test.conll", folder / name)
    (folder / "book.txt").write_text("قال مالك بن أنس\n" * 5, encoding="utf-8")
    dem.run("sample", "sample", out=folder / "run", **QUICK)
    dem.combine(
        folder / "t.conll", [folder / "t.conll", folder / "u.conll"], out=folder / "both", ensembles="vote"
    )
    return folder


@pytest.fixture(autouse=True)
def _files(prepared, tmp_path, monkeypatch):
    shutil.copytree(prepared, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("books").mkdir()
    shutil.copy("book.txt", "books")
    Path("soft.conll").symlink_to("t.conll")
    Path("hard.conll").hardlink_to("t.conll")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "line",
    [
        f"train --train t.conll --out t.conll {OPTIONS}",
        f"train --train t.conll[:50%] --out run/../t.conll {OPTIONS}",
        f"train --train soft.conll --out t.conll {OPTIONS}",
        f"train --train t.conll --out soft.conll {OPTIONS}",
        f"train --train t.conll --out hard.conll {OPTIONS}",
        f"train --train sample --dev t.conll --out t.conll {OPTIONS}",
        f"train --train sample --adapt t.conll --out t.conll {OPTIONS}",
        f"train --train sample --out book.txt {LISTED}",
        f"run --train sample --test run/predictions.tsv --out run {OPTIONS}",
        "corpora convert t.conll[:10%] t.conll",
        "vectors book.txt --out book.txt",
        "vectors books --out books/book.txt",
        "tag run book.txt --to conll --out book.txt",
        "tag run book.txt --to conll --out run/model.dem",
        "suggest run book.txt --to conll --out run/model.dem",
        "combine --apply both t.conll u.conll --out both/model.dem",
        "combine --gold both/predictions.tsv t.conll u.conll --out both",
        "combine t.conll u.conll --out u.conll",
        "export run --to csv --out run/run.zip",
        "compare run --to csv --out run/run.zip",
    ],
)
def test_no_command_replaces_an_input_even_by_force(command, line):
    before = contents()
    assert "is also an input" in command(*line.split(), "--force", fails=True).output
    assert contents() == before


def test_a_split_in_the_data_folder_is_an_input(command, monkeypatch):
    monkeypatch.setenv("DEM_DATA", "data")
    command("corpora", "add", "mine:train", "t.conll")
    result = command("corpora", "convert", "mine:train", "data/mine/train/t.conll", "--force", fails=True)
    assert "is also an input" in result.output


@pytest.mark.parametrize(
    "call",
    [
        lambda: dem.train("t.conll", **QUICK).save("t.conll"),
        lambda: dem.train(dem.load_corpus("t.conll[:90%]"), **QUICK).save("hard.conll"),
        lambda: dem.run("sample", "t.conll", **QUICK).model.save("t.conll"),
        lambda: dem.run("sample", "run/predictions.tsv", out="run", force=True, **QUICK),
        lambda: dem.run("sample", "run/predictions.tsv", **QUICK).save("run", force=True),
        lambda: dem.combine("both/predictions.tsv", ["t.conll", "u.conll"], out="both", force=True),
    ],
)
def test_nor_does_python(call):
    before = contents()
    with pytest.raises(dem.DemError, match="is also an input"):
        call()
    assert contents() == before


def test_a_writer_that_checks_nothing_is_stopped_too():
    with pytest.raises(dem.DemError, match="is also an input"), guarding(), atomic(Path("book.txt")) as draft:
        draft.write_text(read_text(Path("book.txt"))[:3], encoding="utf-8")
    assert "أنس" in read_text(Path("book.txt"))


def test_vectors_among_the_books_are_an_earlier_output(command):
    pytest.importorskip("gensim")
    for _ in range(2):
        result = command("vectors", "books", "--out", "books/words.vec", "--size", 2, "--force")
        assert "from 20 tokens" in result.output


def test_the_input_of_earlier_work_may_be_replaced():
    dem.run("sample", "run/predictions.tsv", **QUICK)
    dem.load("run").save("run/model.dem")
    dem.open_run("run").save("run", force=True)
    assert dem.run("sample", "t.conll", out="run", force=True, **QUICK).scores == dem.open_run("run").scores


@pytest.mark.parametrize("name", ["new.txt", "book.txt"])
def test_of_two_files_for_one_path_both_are_kept(name):
    with guarding():
        check_new_file(Path(name), force=True)
        Path(name).write_text("first")
        with pytest.raises(dem.DemError, match="in the meantime") as error, atomic(Path(name)) as draft:
            draft.write_text("second")
    (kept,) = Path().glob(f"{Path(name).stem}-*.txt")
    assert (Path(name).read_text(), kept.read_text()) == ("first", "second")
    assert str(kept) in str(error.value)


@pytest.mark.parametrize("out", ["new", "run"])
def test_of_two_runs_for_one_folder_both_are_kept(out):
    def other_run(*_):
        shutil.copytree("both", out, dirs_exist_ok=True)

    with pytest.raises(dem.DemError, match="in the meantime"):
        dem.run("sample", "sample", out=out, force=True, progress=other_run, **QUICK)
    (kept,) = Path().glob(f"{out}-*")
    assert "svm" in dem.open_run(kept).systems and "svm" not in dem.open_run(out).systems


def test_a_second_experiment_in_one_folder_is_refused_while_the_first_runs():
    def second(*_):
        with pytest.raises(dem.DemError, match="is running in"):
            dem.experiment("e.toml", "grid", force=True)

    Path("e.toml").write_text('train = "sample"\ntest = "sample"\nlearners = "svm"\nensembles = "none"')
    Path("grid").mkdir()
    Path("grid/.DS_Store").touch()
    assert not dem.experiment("e.toml", "grid", progress=second).failed
    assert dem.experiment("e.toml", "grid").about["cells"][0]["reused"]


def test_runs_that_start_together_get_folders_of_their_own():
    assert len({fresh_folder("sample") for _ in range(3)}) > 1


def test_what_a_file_manager_leaves_does_not_block_force(command):
    for name in (".DS_Store", "._report.html", "Thumbs.db", "desktop.ini"):
        Path("run", name).touch()
    command("run", "--out", "run", "--force", *OPTIONS.split())
    Path("run", ".notes").touch()
    assert ".notes" in command("run", "--out", "run", "--force", fails=True).output


def test_a_folders_files_come_in_one_order_and_without_clutter():
    Path("lists/a").mkdir(parents=True)
    for name in ("a/x", "a.txt", "B.txt", ".DS_Store"):
        Path("lists", name).touch()
    assert [path.as_posix() for path in files_in(Path("lists"))] == [
        "lists/B.txt",
        "lists/a/x",
        "lists/a.txt",
    ]
