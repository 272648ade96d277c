import errno
import os
import resource
import signal
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import dem
from dem.experiments.execution.fingerprint import code_version
from tests.support.processes import DEM, GATED, start, wait_for

QUICK = {"learners": "pattern,svm", "ensembles": "vote"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DEM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def trained(train="sample", test="sample", **options):
    return dem.run(train, test, **QUICK | options).info["fits"]["trained"]


def test_only_what_changed_is_trained_again(cache):
    assert trained() == 8
    assert trained(ensembles="c45,mean") == trained(seed=1) == trained(test="sample:test[:50%]") == 0
    assert trained(settings={"svm": {"c": 0.5}}) == 4
    assert trained(mapping={"ORG": "O"}) == 8
    assert trained(learners="dt") == trained(learners="dt", seed=1) == 4


def test_a_change_to_imported_code_or_a_named_file_is_noticed(cache, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own.py").write_text(
        "import own_helper\nfrom dem.learners.svm import SvmLearner\nclass Own(SvmLearner): ..."
    )
    counts = []
    for helper in ("x = 1", "x = 1", "x = 2"):
        (tmp_path / "own_helper.py").write_text(helper)
        code_version.cache_clear()
        counts.append(trained(learners="own:Own"))
    assert counts == [4, 0, 4]
    counts, names = [], tmp_path / "places.txt"
    for listed in ("مكة", "مكة", "حمص"):
        names.write_text(listed, encoding="utf-8")
        counts.append(trained(learners="gazetteer", settings={"gazetteer": {"lists": {"LOC": str(names)}}}))
    assert counts == [4, 0, 4]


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
    (cache / "thesis.txt").write_text("mine")
    assert "kB" in command("cache").output
    command("cache", "--clear")
    assert [path.name for path in cache.iterdir()] == ["thesis.txt"]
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


def test_a_crf_that_could_not_be_written_out_is_an_error_not_a_crash(tmp_path):
    code = (
        "import resource, dem, sklearn_crfsuite; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000));"
        "dem.make_learner('crf').fit(dem.load_corpus('sample'))"
    )
    process = start([sys.executable, "-c", code], tmp_path)
    assert "disk may be full" in process.communicate()[0]
    assert process.returncode == 1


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
