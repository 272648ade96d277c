import json
import re
import shlex
import shutil
from pathlib import Path

from click.testing import CliRunner

import dem
from dem.api.command import command_record
from dem.api.run import RunArguments
from dem.app.experiments import runs
from dem.cli import cli
from dem.cli.run import command as run_command
from tests.support.processes import ROOT

SAMPLE = (ROOT / "corpora/sample/train.conll").read_text(encoding="utf-8")


def upload(app, page, name, content):
    page.goto(f"{app.address}experiments/corpora")
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/plain", "buffer": content})


def test_from_a_labelled_file_to_a_significance_table_that_its_command_repeats(app, page, monkeypatch):
    upload(app, page, "أخبار قديمة.conll", SAMPLE.encode("cp1256"))
    assert "such as cp1256 (under “Encoding”)" in page.get_by_role("alert").inner_text()
    page.get_by_label("Encoding").select_option("cp1256")
    page.get_by_label("Rename types").fill("ORG=O")
    page.get_by_role("button", name="Read it again").click()
    page.locator(".tile", has_text="1,482").wait_for()

    page.get_by_role("link", name="Train on it").click()
    page.wait_for_url(re.compile("/new"))
    for box in page.locator(".choice input:checked").element_handles():
        box.set_checked(box.get_attribute("value") in ("pattern", "crf", "vote", "c45"))
    page.get_by_label("Settings of crf").click()
    page.locator("[name='learner.crf.iterations']").fill("0")
    page.get_by_role("button", name="Start the run").click()
    assert "crf.iterations should be greater than 0" in page.get_by_role("alert").inner_text()
    page.locator("[name='learner.crf.iterations']").fill("٧")
    assert "The L2 penalty" in page.locator(".settings").inner_text()
    page.get_by_label("Name of the run").fill("mine (2)")
    page.get_by_role("button", name="Start the run").click()
    assert "corrected p" in page.locator("#tests").inner_text()
    with page.expect_download() as download:
        page.locator("#tests").get_by_role("link", name="LaTeX").click()
    assert r"\begin{tabular}" in Path(download.value.path()).read_text(encoding="utf-8")
    page.get_by_role("link", name="Use its model on the books").click()
    assert page.locator("#model select").input_value() == "runs/mine (2)/model.dem"
    page.go_back()

    monkeypatch.chdir(app.folder.root)
    words = shlex.split(page.locator(".command code").inner_text())
    assert "crf.iterations=7" in words
    assert CliRunner().invoke(cli, [*words[1:], "--out", "typed"]).exit_code == 0
    for file in ("predictions.tsv", "results.json"):
        first, second = (Path(run, file).read_text(encoding="utf-8") for run in ("runs/mine (2)", "typed"))
        assert first.partition('"fits"')[0] == second.partition('"fits"')[0]

    page.get_by_role("link", name="Open the report").click()
    page.wait_for_url(re.compile("/report"))
    assert page.evaluate("origin") == "null"  # so that it can't use the app
    page.get_by_role("link", name="Back to the run").click()
    page.get_by_role("link", name="Runs", exact=True).click()
    page.get_by_label("Compare mine").check()
    page.get_by_label("Compare typed").check()
    page.get_by_role("button", name="Compare the ticked runs").click()
    assert "typed" in page.locator("#between").inner_text()


def test_an_audit_gives_a_corrected_copy_with_just_the_accepted_proposal(app, page):
    lines = "".join(f"word{n} O\nsaw O\nParis B-LOC\nand O\nAnna B-PER\n\n" for n in range(30))
    wrong = lines.replace("word9 O\nsaw O\nParis B-LOC", "word9 O\nsaw O\nParis B-PER").replace("and", "<i>")
    upload(app, page, "slips.conll", wrong.encode())
    page.get_by_role("button", name="Audit the labels").click()
    first = page.locator(".suspects li").first
    assert "word9 saw Paris LOC <i> Anna" in first.inner_text()
    first.get_by_role("checkbox").click()
    first.locator(":checked").wait_for()
    page.reload()
    page.get_by_role("button", name="Write a corrected copy").click()
    copy = app.folder.root / page.locator(".notice.good a").inner_text()
    assert copy.read_text() == lines.replace("and", "<i>")
    assert (app.folder.root / "labelled/slips.conll").read_text() == wrong


def test_a_recorded_command_is_read_back_as_the_same_arguments():
    given = {
        "train": ("a b.conll[:80%]", "-c"),
        "test": ("it's.tsv",),
        "learners": "crf,x=runs/a/model.dem",
        "predictors": "none",
        "settings": {"crf": {"algorithm": "ap", "c1": 0.5}, "x": {"learner": "1", "labels": {"A": "B"}}},
        "tune": {"crf.c2": [0.1, 1]},
        "mapping": {"PER": "PERS", "MISC": "O"},
        "prune": True,
        "seed": 3,
    }
    words = command_record("run", RunArguments(**given, jobs=2, llm_url="secret"))["command"]
    read = run_command.make_context("run", words[2:]).params
    assert {key: read[key] for key in given} == given
    assert read["jobs"] is None and read["llm_url"] is None
    assert not command_record("run", RunArguments(dem.load_corpus("sample"), "sample"))


def test_a_run_of_an_earlier_release_is_listed_with_a_command_and_a_damaged_one_is_marked(app):
    stored = ROOT / "tests/stored/format-3"
    for name in ("earlier", "damaged"):
        shutil.copytree(stored, app.folder.root / "runs" / name)
    (app.folder.root / "runs/damaged/results.json").write_text(json.dumps([]))
    assert "results.json can" in app.request("experiments/").text
    command, is_recorded = runs.command_of(runs.find(app.folder, "runs/earlier"))
    assert command.startswith("dem run --train ") and not is_recorded
