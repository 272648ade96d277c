import csv
import io
import shutil
import subprocess
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import dem
from benchmarks import weka
from dem.experiments.analysis.result import Analysis
from dem.experiments.analysis.tables import Column, Table
from dem.experiments.runs.folder import save_run
from tests.support.runs import simulated_run

TEXTS = [
    "=1+1",
    "-x",
    "@P02",
    "<b>a</b> &amp;",
    "a|b\\|c",
    "*a* _b_ a_b `c` ~~d~~",
    "[a](b) ![c](d)",
    r"\input{x} 5% $1 #2 ^ & {",
    "[1]",
]


def analysis(texts):
    rows = [{"token": text, "change": -0.015} for text in texts]
    columns = [Column("token", texts[3]), Column("change", "change", "points")]
    return Analysis({"odd": Table(texts[5], columns, rows, [texts[7]])})


@pytest.fixture
def run(tmp_path):
    run = simulated_run(500, ensembles=("mean", "c45", "dem"))
    save_run(run, tmp_path / "run", {})
    return run


def test_csv_guards_text_and_leaves_numbers():
    _, *rows = csv.reader(io.StringIO(analysis([*TEXTS, "بغداد,\n"]).export("csv")))
    assert [text for text, _ in rows] == ["'=1+1", "'-x", "'@P02", *TEXTS[3:], "بغداد,\n"]
    assert {number for _, number in rows} == {"-0.015"}


def test_markdown_reads_back_as_the_same_text():
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    cells = [token.children for token in parser.parse(analysis(TEXTS).export("markdown")) if token.children]
    assert {part.type for cell in cells[1:] for part in cell} == {"text"}
    assert ["".join(part.content for part in cell) for cell in cells[3:-1:2]] == TEXTS


def test_latex_escapes_every_special():
    text = analysis(TEXTS).export("latex")
    assert r"\textbackslash{}input\{x\} 5\% \$1 \#2 \textasciicircum{} \& \{ & $-$1.50 \\" in text
    assert "\n{[}1{]} & " in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_latex_compiles(run, tmp_path):
    tables = "".join(one.export("latex") for one in (analysis(TEXTS), dem.compare(run), dem.correlate(run)))
    page = rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}"
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout[-500:]


def test_files_are_written_but_never_over_others(run, command, tmp_path):
    rows = list(csv.DictReader(io.StringIO(command("export", "run").stdout)))
    assert {row["system"]: float(row["f1"]) for row in rows} == dict(run.table()["token f1"])
    command("export", "run", "--to", "latex", "--out", "tables")
    assert {path.stem for path in tmp_path.glob("tables/*.tex")} == {"scores", "tests", "types", "entities"}
    (tmp_path / "mine.md").write_text("mine")
    assert "--force" in command("compare", "run", "--out", "mine.md", fails=True).stderr
    assert (tmp_path / "mine.md").read_text() == "mine"
    command("correlate", "run", "--out", "mine.md", "--force", "--table", "diversity")
    assert "| m0 | m1 |" in (tmp_path / "mine.md").read_text(encoding="utf-8")
    assert "one table" in command("export", "run", "--table", "tests", "--table", "types", fails=True).stderr
    refused = command("export", "run", "--to", "arff", "--out", "x", "--ensemble", "mean", fails=True)
    assert "doesn't learn from a table" in refused.stderr


@pytest.mark.skipif(not weka.INSTALLED, reason="Weka is not installed")
def test_weka_trains_and_tests_on_the_arff_files(run, command, tmp_path):
    """The test text has a type that training lacked, and its name needs quoting."""
    run = replace(run, test=run.test.relabelled({"T01": "A 'new', نوع"}))
    save_run(run, tmp_path / "odd", {})
    command("export", "odd", "--to", "arff", "--out", "weka")
    assert "@attribute 'm0.MCT' numeric" in (tmp_path / "weka/test.arff").read_text(encoding="utf-8")
    command("export", "odd", "--to", "arff", "--out", "weka", "--ensemble", "c45", "--force")
    files = ["-t", "weka/train.arff", "-T", "weka/test.arff"]
    printout = subprocess.check_output(
        ["java", "-Dfile.encoding=UTF-8", "-cp", weka.JAR, weka.J48, *files]
    ).decode()
    right = int(printout.rpartition("Correctly Classified Instances")[2].split()[0])
    assert right == sum(
        run.systems["c45"].prediction.over(run.gold.types).classes == run.gold.over(run.panel.types).classes
    )
