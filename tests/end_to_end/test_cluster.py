"""A real Dask scheduler and two worker processes on loopback, each with its own data and cache folders."""

import os
import re
import signal
import socket
import sys
from pathlib import Path

import pytest
from distributed import Client

import dem
from dem.books import library
from dem.books.sources.files import BookFile
from tests.support.books import BOOK, lookup_model, write
from tests.support.processes import DEM, GATED, start, wait_for

DASK = [sys.executable, "-m", "dask"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The scheduler's address, and the workers' gate."""
    root, port = tmp_path_factory.mktemp("cluster"), free_port()
    address, gate = f"tcp://127.0.0.1:{port}", root / "gate"
    gate.mkdir()
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    quiet = {
        "DASK_LOGGING__DISTRIBUTED": "critical"
    }  # nothing reads their output, so it must not fill the pipe
    processes = [start([*DASK, "scheduler", "--port", port, *loopback], root / "scheduler", **quiet)]
    for name in "ab":
        worker = [*DASK, "worker", address, "--nthreads", 1, "--no-nanny", *loopback]
        processes.append(start(worker, root / name, GATE=gate, **quiet))
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, gate
    finally:
        for process in processes:
            process.kill()
            process.communicate()


@pytest.fixture
def on_both(cluster, command, tmp_path, monkeypatch):
    """Runs a command here with --out here, and on the cluster with --out there, each from an empty cache."""

    def run(*arguments):
        for out, where in (("here", ["--jobs", 1]), ("there", ["--scheduler", cluster[0]])):
            monkeypatch.setenv("DEM_CACHE", str(tmp_path / f"cache-{out}"))
            command(*arguments, "--out", out, *where)

    return run


def same(name):
    return Path("here", name).read_bytes() == Path("there", name).read_bytes()


def test_a_run_equals_the_local_one_even_with_files_that_the_workers_lack(on_both):
    Path("lists").mkdir()
    Path("lists/LOC.txt").write_text("الفسطاط\nداريا\n", encoding="utf-8")
    on_both("run", "--pool", "classic", "--learners", "gazetteer", "--set", "gazetteer.lists=lists")
    assert same("predictions.tsv")
    assert dem.open_run("there").scores["gazetteer"]["span"]["correct"] == 2


def test_a_grid_equals_the_local_one(on_both):
    Path("grid.toml").write_text(
        'train = ["sample:train", "sample:train[:50%]"]\ntest = "sample:test"\n'
        'learners = "svm,dt"\nensembles = "c45"\nseeds = [0, 1]\n'
    )
    on_both("experiment", "grid.toml")
    cells = [path.relative_to("here") for path in Path("here").rglob("predictions.tsv")]
    assert len(cells) == 4 and all(map(same, cells))


def test_many_files_are_tagged_as_they_are_here(on_both, command):
    command("train", "--train", "sample", "--out", "m.dem")
    Path("books").mkdir()
    words = [token for sentence in dem.load_corpus("sample:test") for token in sentence.tokens]
    for index in range(3):
        Path(f"books/{index}.txt").write_text(" ".join(words[index:] * 30), encoding="utf-8")
    on_both("tag", "m.dem", "books")
    assert all(same(f"{index}.txt.jsonl") for index in range(3))
    assert b"PERS" in Path("there/0.txt.jsonl").read_bytes()


@pytest.mark.parametrize("options", [["--to", "csv", "--map", "LOC=O"], ["--to", "tei"], ["--out", "-"]])
def test_workers_read_and_write_the_books_of_a_library(cluster, command, tmp_path, monkeypatch, options):
    monkeypatch.setattr(library, "_BYTES_A_TASK", 2 * len(BOOK))
    for index in range(8):
        write(
            tmp_path / "books" / f"shelf{index % 2}" / f"{index}.txt",
            BOOK if index % 3 else "زيد بمكة " * index,
        )
    model, results = lookup_model(tmp_path), []
    for out, where in (("here", []), ("there", ["--scheduler", cluster[0]])):
        target = [] if "--out" in options else ["--out", out]
        result = command("tag", model, "books", *options, *target, *where)
        written = {file.relative_to(out): file.read_bytes() for file in Path(out).rglob("*.*")}
        results.append((written, result.stdout, re.findall("Found .*", result.stderr)))
        monkeypatch.setattr(BookFile, "passages", None)  # from here on, only the workers can read
    assert results[0] == results[1] and (len(written) == 8 or "PERS" in result.stdout)


@pytest.mark.parametrize(
    ("name", "content"),
    [("bad.xml", '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><p>x</text>'), ("bad.docx", "PK\3\4junk")],
)
def test_a_broken_book_gets_the_same_message_as_here(cluster, command, tmp_path, name, content):
    for index in range(8):
        write(tmp_path / "books" / f"{index}.txt", BOOK)
    write(tmp_path / "books" / name, content)
    arguments = ["tag", lookup_model(tmp_path), "books", "--out", "tagged"]
    here, there = (
        command(*arguments, *where, fails=True).stderr.partition("Error: ")[2]
        for where in ([], ["--scheduler", cluster[0]])
    )
    assert name in here and there == here


def test_a_run_survives_a_worker_killed_midway(cluster, command, tmp_path):
    address, gate = cluster
    arguments = ["run", "--learners", f"{GATED},lr", "--ensembles", "dem"]
    client = start([*DEM, *arguments, "--out", "there", "--scheduler", address], tmp_path)
    busy = wait_for(lambda: sorted(gate.glob("*.pid")))
    os.kill(int(busy[0].stem), signal.SIGKILL)
    (gate / "open").touch()
    output = client.communicate(timeout=240)[0]
    assert client.returncode == 0, output
    command(*arguments, "--out", "here")
    assert same("predictions.tsv")


def test_an_address_without_a_scheduler_is_a_clear_error(command, monkeypatch, tmp_path):
    monkeypatch.setattr("dem.learners.workers.cluster._CONNECT_SECONDS", 1)
    monkeypatch.setenv("DEM_CACHE", str(tmp_path))
    output = command("run", "--scheduler", f"tcp://127.0.0.1:{free_port()}", fails=True).output
    assert "No Dask scheduler answers" in output
