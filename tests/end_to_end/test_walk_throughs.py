"""The commands of the guides, on small stand-ins for their books, corpora and gazetteer."""

import json
import random
import re
import shlex
from pathlib import Path

import networkx

import dem
from tests.support.books import BOOK, write
from tests.support.tags import tagger_file

DOCS = Path(__file__).parents[2] / "docs"
DICTIONARY = """######OpenITI#
#META#Header#End#
### $ 1 - خلف بن مروان بن أمية الصخري
# من أهل قرطبة. روى عن قاسم بن أصبغ، وروى عنه يونس بن مغيث. توفي سنة إحدى وأربعمائة.
"""


def follow(page, command):
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    lines = "".join(blocks).splitlines()
    assert len(lines) > 5
    for line in lines:
        program, *arguments = shlex.split(
            line.replace("--train caner", "--train sample").replace("thurayya", "own.csv")
        )
        assert program == "dem"
        command(*arguments)


def test_for_historians(command, tmp_path):
    for name in ("book.mARkdown", "futuh.mARkdown", "baybars.mARkdown", "library/one", "library/two"):
        write(tmp_path / name, BOOK)
    for name in ("sila", "jadhwa", "bughya"):
        write(tmp_path / f"{name}.mARkdown", DICTIONARY)
    write(tmp_path / "own.csv", "name,latitude,longitude\nمكة,21.4,39.8\n")
    command(
        "corpora", "convert", "sample:test[:25%]", "pages.checked.jsonl", "--to", "hf"
    )  # as a browser saves it
    follow("for-historians.md", command)
    assert "<mark id" in (tmp_path / "book.html").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "futuh.geojson").read_bytes())["features"][0]["properties"]["name"] == "مكة"
    assert networkx.read_graphml(tmp_path / "teaching.graphml").number_of_edges() == 2
    assert "@PER0" in (tmp_path / "tagged" / "two").read_text(encoding="utf-8")
    assert dem.load("better.dem").tag("قال مالك بن أنس")


def test_combining(command, tmp_path):
    draw = random.Random(0)
    for split, source in (("dev", "sample:train"), ("test", "sample:test")):
        corpus = dem.load_corpus(source)
        tagger_file(tmp_path / f"{split}.conll", corpus, str)
        for name in ("bert", "flair", "spacy"):
            tagger_file(
                tmp_path / split / f"{name}.conll", corpus, lambda t: t if draw.random() < 0.9 else "O"
            )
    follow("combining.md", command)
    assert dem.load_corpus("ensemble.json").types == corpus.types


def test_for_researchers(command, tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # starting processes would take longer than the work
    page = (DOCS / "for-researchers.md").read_text(encoding="utf-8")
    write(tmp_path / "grid.toml", re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    follow("for-researchers.md", command)
    assert "proposed" in (tmp_path / "suspects.csv").read_text(encoding="utf-8")
    assert all((tmp_path / name).read_bytes().startswith(b"%PDF") for name in ("curve.pdf", "scores.pdf"))
    assert r"\label{tab:scores}" in (tmp_path / "scores.tex").read_text(encoding="utf-8")
    assert len(json.loads((tmp_path / "runs/grid/results.json").read_bytes())["tables"]["winners"]) == 2

    results, model = json.loads((tmp_path / "runs/chosen/results.json").read_bytes()), dem.load("runs/chosen")
    assert [one["settings"]["c2"] for one in results["tuned"]["crf"]["tried"]] == [0.01, 0.1, 1]
    assert model.info["pruned"] == results["pruned"] and model.info["tuned"] == results["tuned"]
    dropped = {step["name"] for step in results["pruned"]["steps"] if step["dropped"]}
    assert {*model.members} == {"pattern", "crf", "svm", "dt"} - dropped and len(model.members) < 4
    assert "Pruning dropped the member" in (tmp_path / "runs/chosen/report.html").read_text(encoding="utf-8")

    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert "{'c2': " in capsys.readouterr().out
