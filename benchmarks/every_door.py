"""CPU seconds of every command and public function, on a small and a large input, in one process each.

python -m benchmarks.every_door BOOK

The book is a biographical dictionary. Small is the bundled sample and four pages of the book. Large is
wnut17, its submissions, and the whole book.
A command's time includes starting Python and its imports. A function's doesn't. Each has an empty cache.
"""

import inspect
import json
import os
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from threadpoolctl import threadpool_limits

import dem
from benchmarks.timing import DEM, ONE_THREAD, cost_of, prose_of
from dem.cli import cli
from dem.corpora import store
from dem.corpora.catalogue import CATALOGUE
from dem.corpora.files import data_folder

SMALL_WORDS = 1200
SUBMISSIONS = ("uh_ritual", "arcada", "flytxt")


class Door(NamedTuple):
    name: str  # of the function
    command: str  # after `dem`
    call: Callable[[], object] | None = None


def doors(corpus: str, labelled: str, gold: str, taggers: list[str], text: str) -> list[Door]:
    """In an order in which each finds the files of those before it. The text is also in book.txt."""
    data, files, passage = f"--train {corpus} --pool classic --jobs 1", shlex.join(taggers), text[:20_000]
    options = {"pool": "classic", "jobs": 1}
    arabic, words = dem.load("arabic"), dem.load_corpus(corpus, "test").sentences
    Path("grid.toml").write_text(
        f'train = "{corpus}"\ntest = "{corpus}"\nlearners = ["svm", "dt"]\nseeds = [0, 1]'
    )
    write_answer(dem.load_corpus(corpus))
    return [
        Door("", "--help"),
        Door("load_corpus", f"corpora show {corpus}", lambda: dem.load_corpus(corpus)),
        Door("", f"corpora convert {corpus} corpus.jsonl"),
        Door("run", f"run {data} --test {corpus} --out run", lambda: dem.run(corpus, corpus, **options)),
        Door("train", f"train {data} --out model.dem", lambda: dem.train(corpus, **options)),
        Door("load", "", lambda: dem.load("model.dem")),
        Door("Model.predict", "", lambda: dem.load("model.dem").predict(words)),
        Door("open_run", "", lambda: dem.open_run("run")),
        Door("compare", "compare run", lambda: dem.compare("run")),
        Door("correlate", "correlate run", lambda: dem.correlate("run")),
        Door("", "export run --to csv --out tables"),
        Door(
            "experiment", "experiment grid.toml --jobs 1", lambda: dem.experiment("grid.toml", "grid", jobs=1)
        ),
        Door(
            "learning_curve",
            f"curve {data} --test {corpus} --ensembles dem --plot curve.pdf",
            lambda: dem.learning_curve(corpus, corpus, ensembles="dem", **options),
        ),
        Door("", f"train {data} --tune crf.c2=0.01,0.1,1 --prune --out chosen.dem"),
        Door("score", f"score {gold} {shlex.quote(taggers[0])}", lambda: dem.score(gold, taggers[0])),
        Door(
            "combine",
            f"combine {files} --gold {gold} --jobs 1 --out both",
            lambda: dem.combine(gold, taggers, jobs=1),
        ),
        Door(
            "load_combination",
            f"combine {files} --apply both --out a.conll",
            lambda: dem.load_combination("both").apply(taggers),
        ),
        Door("aggregate", f"combine {files} --out voted.conll", lambda: dem.aggregate(taggers)),
        Door("Model.tag", "tag arabic book.txt --jobs 1", lambda: arabic.tag(text)),
        Door(
            "tag_book",
            "tag arabic book.txt --jobs 1 --index --out i.xlsx",
            lambda: dem.tag_book(arabic, "book.txt").index,
        ),
        Door("", "tag arabic book.txt --jobs 1 --out book.html"),
        Door("", "tag arabic book.txt --jobs 1 --dates --out dated.csv"),
        Door("", "tag arabic book.txt --jobs 1 --people --index --out people.xlsx"),
        Door("", "tag arabic book.txt --jobs 1 --names people.xlsx --out people.xml"),
        Door("", "tag arabic book.txt --jobs 1 --biographies --out lives.xlsx"),
        Door("", "tag arabic book.txt --jobs 1 --by teaching --out teaching.graphml"),
        Door("", "tag arabic book.txt --jobs 1 --places thurayya --by mention --out moves.geojson"),
        Door("explain", f"explain arabic {shlex.quote(passage)}", lambda: dem.explain(arabic, passage)),
        Door("suggest", "suggest arabic book.txt --out pages.html", lambda: dem.suggest(arabic, text)),
        Door(
            "adapt",
            f"train --model arabic --adapt {labelled} --out own.dem",
            lambda: dem.adapt(arabic, labelled),
        ),
        Door(
            "audit",
            f"audit {corpus} --pool classic --jobs 1 --out audit.html",
            lambda: dem.audit(corpus, **options),
        ),
        Door(
            "correct_labels",
            "audit corpus.jsonl --answers answers.jsonl --out corrected.jsonl",
            lambda: dem.correct_labels("corpus.jsonl", "answers.jsonl", "corrected-too.jsonl"),
        ),
        Door("make_learner", "", lambda: dem.make_learner("crf").fit(dem.load_corpus(corpus, "train"))),
        Door("check_learner", "", lambda: dem.check_learner("svm")),
        Door("", "vectors book.txt --out book.vec --min-count 1"),
        Door("", "pretrain book.txt --out encoder --passes 0.2 --vocabulary 300"),
        Door("", "cache"),
    ]


def write_answer(corpus: dem.Corpus) -> None:
    """As an audit's page would save it for corpus.jsonl: the first sentence that has names loses them."""
    line, sentence = next((number, one) for number, one in enumerate(corpus, 1) if one.spans)
    answer = {"tokens": sentence.tokens, "ner_tags": ["O"] * len(sentence), "was": sentence.spans}
    Path("answers.jsonl").write_text(json.dumps({**answer, "line": line, "repeat": 0}), encoding="utf-8")


def require_all(given: list[Door]) -> None:
    commands = {*cli.list_commands(None)} - {door.command.partition(" ")[0] for door in given}
    commands.remove("app")  # it runs until it is stopped, and `app_speed` times its pages
    functions = {name for name in dem.__all__ if inspect.isfunction(getattr(dem, name))}
    functions.remove("silent")  # it does no work
    if missing := commands | functions - {door.name for door in given}:
        raise SystemExit(f"Not timed: {', '.join(sorted(missing))}")


def seconds(door: Door, number: int) -> list[str]:
    command = call = ""
    if door.command:
        cost = cost_of([*DEM, *shlex.split(door.command)], DEM_CACHE=f"cache/{number}", **ONE_THREAD)
        command = f"{cost.cpu_seconds:.1f}"
    if door.call:
        os.environ["DEM_CACHE"], start = str(Path(f"cache/{number}-call").absolute()), time.process_time()
        door.call()
        call = f"{time.process_time() - start:.2f}"
    print(door.command[:60], command, door.name, call, file=sys.stderr)
    return [command, call]


def sample_taggers() -> list[str]:
    names = ["crf", "svm", "dt"]
    run = dem.run("sample", "sample", learners=names, ensembles="none")
    for name in names:
        rows = zip(run.test, run.systems[name].prediction.sentence_tags(), strict=True)
        blocks = ("\n".join(map("\t".join, zip(one.tokens, tags, strict=True))) for one, tags in rows)
        Path(f"{name}.conll").write_text("\n\n".join(blocks), encoding="utf-8")
    return [f"{name}.conll" for name in names]


def timed(large: bool, paragraphs: list[str]) -> list[tuple[Door, list[str]]]:
    text = "\n\n".join(paragraphs) if large else " ".join(" ".join(paragraphs).split()[:SMALL_WORDS])
    Path("book.txt").write_text(text, encoding="utf-8")
    if large:
        store.fetch(CATALOGUE["wnut17"], "test")
        taggers = [str(data_folder() / "wnut17" / "submissions" / name) for name in SUBMISSIONS]
        given = doors("wnut17", "chronicles:dev[:25%]", "wnut17:test", taggers, text)
    else:
        given = doors("sample", "sample:test", "sample:test", sample_taggers(), text)
    require_all(given)
    return [(door, seconds(door, number)) for number, door in enumerate(given)]


def main() -> None:
    paragraphs, columns = prose_of(Path(sys.argv[1])), []
    os.environ["DEM_DATA"] = str(data_folder().absolute())
    os.environ["PYTHONPATH"] = str(Path.cwd())
    for large in (False, True):
        with tempfile.TemporaryDirectory() as folder, chdir(folder), threadpool_limits(1):
            columns.append(timed(large, paragraphs))
    print("| command | small | large | function | small | large |\n|---|--:|--:|---|--:|--:|")
    for (door, small), (_, large) in zip(*columns, strict=True):
        print("|", " | ".join([door.command[:60], small[0], large[0], door.name, small[1], large[1]]), "|")


if __name__ == "__main__":
    main()
