import errno
import os
import resource
import signal
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import psutil
import pytest

import dem
from dem.experiments.execution.fingerprint import fingerprint
from dem.learners.svm import SvmLearner
from tests.support.books import write
from tests.support.processes import DEM, GATED, start, wait_for

QUICK = {"learners": "pattern,svm", "ensembles": "vote"}


@dataclass
class WithChoice(SvmLearner):
    mode: Literal["quick", "slow"] = "quick"
    separator: str = "."


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DEM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def trained(train="sample", test="sample", **options):
    return dem.run(train, test, **QUICK | options).info["fits"]["trained"]


def test_only_what_changed_is_trained_again(cache):
    assert trained() == 8
    assert trained(ensembles="c45,mean") == trained(test="sample:test[:50%]") == 0
    assert trained(seed=1) == 6  # the folds move, and the two that saw everything stay
    assert trained(settings={"svm": {"c": 0.5}}) == 4
    assert trained(mapping={"ORG": "O"}) == 8
    assert trained(learners="dt") == trained(learners="dt", seed=1) == 4


def test_a_change_to_a_named_file_is_noticed(cache, tmp_path):
    counts, names = [], tmp_path / "places.txt"
    for listed in ("مكة", "مكة", "حمص"):
        names.write_text(listed, encoding="utf-8")
        counts.append(trained(learners="gazetteer", settings={"gazetteer": {"lists": {"LOC": str(names)}}}))
    assert counts == [4, 0, 4]


def test_a_folder_that_is_named_like_a_choice_is_no_setting(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = fingerprint(WithChoice())
    write(tmp_path / "quick" / "results.json", "{}")
    assert fingerprint(WithChoice()) == before


def test_a_damaged_cache_entry_is_computed_again(cache):
    before = dem.run("sample", "sample", **QUICK)
    for index, entry in enumerate(sorted(cache.rglob("*.zip"))):
        content = entry.read_bytes()
        entry.write_bytes(
            [content[: len(content) // 2], b"", content[:300] + b"oops" + content[304:]][index % 3]
        )
    after = dem.run("sample", "sample", **QUICK)
    assert after.info["fits"]["trained"] == 8
    assert np.array_equal(
        after.systems["vote"].prediction.confidences, before.systems["vote"].prediction.confidences
    )
    assert trained() == 0


def test_cache_shows_its_size_and_clears_only_its_own_files(cache, command):
    trained()
    mine = ["thesis.txt", "checkpoints/best.pt", "learners/own.zip", "predictions/a/b.tsv", "compiled/a.nbi"]
    for name in mine:
        write(cache / name, "mine")
    for name in (f"learners/.{'a' * 64}.zip.0123abcd.part", f"encodings/0f/{'b' * 32}"):
        write(cache / name, "ours")
    assert "kB" in command("cache").output
    command("cache", "--clear")
    assert {path for path in cache.rglob("*") if path.is_file()} == {cache / name for name in mine}
    assert not (cache / "encodings").exists()
    assert "holds 0 bytes" in command("cache").output


@pytest.mark.parametrize("warm", [False, True], ids=["in the cache", "in the run folder"])
def test_a_full_disk_is_an_error_and_leaves_nothing_half_written(cache, command, warm):
    if warm:
        command("run", "--out", "out")
    before = {path: path.read_bytes() for path in Path().glob("out/*")}
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))  # writes past this size really fail
    try:
        result = command("run", "--out", "out", "--force", fails=True)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert os.strerror(errno.EFBIG) in result.output
    assert {path: path.read_bytes() for path in Path().glob("out/*")} == before
    assert not list(Path().rglob(".*"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_no_process_temporary_file_or_output(tmp_path, jobs):
    gate = tmp_path / "gate"
    gate.mkdir()
    process = start([*DEM, "run", "--learners", GATED, "--jobs", jobs, "--out", "out"], tmp_path, GATE=gate)
    wait_for(lambda: len(list(gate.iterdir())) == jobs)
    children = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    output = process.communicate(timeout=60)[0]
    assert process.returncode == 1 and "Aborted" in output and "Traceback" not in output
    wait_for(lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children), 20)
    assert not list((tmp_path / "tmp").iterdir())
    assert {path.name for path in tmp_path.iterdir()} <= {"gate", "tmp", "cache"}


def test_workers_end_when_their_parent_is_killed(tmp_path):
    gate = tmp_path / "gate"
    gate.mkdir()
    process = start([*DEM, "run", "--learners", GATED, "--jobs", 2, "--out", "out"], tmp_path, GATE=gate)
    wait_for(lambda: len(list(gate.iterdir())) == 2)
    children = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.communicate(timeout=60)  # which waits for all that share its output
    wait_for(lambda: not any(c.is_running() and c.status() != psutil.STATUS_ZOMBIE for c in children), 20)
    assert not list((tmp_path / "tmp").iterdir())


def test_a_closed_terminal_leaves_no_draft(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    process = start([*DEM, "corpora", "convert", "pipe", "out.csv", "--from", "conll"], tmp_path)
    wait_for(lambda: list(tmp_path.glob(".*.part")))
    process.send_signal(signal.SIGHUP)
    assert "Aborted" in process.communicate(timeout=60)[0]
    assert not list(tmp_path.glob("*out.csv*"))


def test_under_nohup_a_run_goes_on(tmp_path):
    command = ["nohup", *DEM, "run", "--learners", GATED, "--ensembles", "none", "--out", "out"]
    process = start(command, tmp_path, GATE=tmp_path)
    wait_for(lambda: list(tmp_path.glob("*.pid")))
    process.send_signal(signal.SIGHUP)
    (tmp_path / "open").touch()
    assert "Run folder: out" in process.communicate(timeout=60)[0]


@pytest.mark.filterwarnings("error")
def test_lr_is_regularised_by_c_on_any_scikit_learn():
    corpus = dem.load_corpus("sample:test")
    weak, strong = (np.abs(dem.make_learner("lr", {"c": c}).fit(corpus).weights_).sum() for c in (10, 0.1))
    assert weak > 2 * strong


def test_two_runs_share_one_cache_at_once(tmp_path):
    gate = tmp_path / "gate"
    gate.mkdir()
    command = [*DEM, "run", "--learners", f"{GATED},lr", "--ensembles", "mean", "--out"]
    processes = [start([*command, name], tmp_path, GATE=gate) for name in "ab"]
    wait_for(lambda: len(list(gate.iterdir())) == 2)
    (gate / "open").touch()
    for process in processes:
        output = process.communicate()[0]
        assert process.returncode == 0, output
    assert (tmp_path / "a/predictions.tsv").read_bytes() == (tmp_path / "b/predictions.tsv").read_bytes()
    assert not list(tmp_path.rglob("*.part"))
