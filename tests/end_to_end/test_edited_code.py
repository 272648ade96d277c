"""A cache key describes the code that ran, however a plug-in was edited and reloaded."""

import importlib
import os
import sys
from pathlib import Path

import pytest

import dem
from dem.experiments.execution.fingerprint import fingerprint
from dem.learners.source_code import code_of
from tests.support.processes import start

PLUG_IN = """
import dem
import own_helper
from own_helper import THIRD

FIRST = "AAA"
SECOND = str("BBB")

class Own(dem.Learner):
    def fit(self, corpus):
        return self

    def predict(self, sentences):
        label = FIRST + SECOND + THIRD + own_helper.fourth() + "EEE"
        spans = (dem.Span(0, 1, label),)
        return dem.Prediction.from_spans([dem.Sentence(s.tokens, spans) for s in sentences])
"""
HELPER = """
THIRD = "CCC"

def fourth():
    return "DDD"
"""
WRITTEN = "AAABBBCCCDDDEEE"


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("DEM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("own.py").write_text(PLUG_IN)
    Path("own_helper.py").write_text(HELPER)
    yield importlib.import_module("own")
    del sys.modules["own"], sys.modules["own_helper"]


def edit(old, new="ZZZ"):
    for file in (Path("own.py"), Path("own_helper.py")):
        status = file.stat()
        file.write_text(file.read_text().replace(old, new))
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))  # as within one second


def reload():
    for name in ("own_helper", "own"):
        importlib.reload(sys.modules[name])


def import_anew():
    """As a later process does."""
    del sys.modules["own"], sys.modules["own_helper"]


def run(learner="own:Own", **options):
    """The type that it found, and how many times it was trained."""
    result = dem.run("sample", "sample", learners={"own": learner}, ensembles="none", **options)
    tags = result.systems["own"].prediction.sentence_tags()
    return next(iter(tags))[0].removeprefix("B-"), result.info["fits"]["trained"]


PARTS = pytest.mark.parametrize("part", ["AAA", "BBB", "CCC", "DDD", "EEE"])


@PARTS
def test_an_edit_counts_once_it_is_reloaded(own, part):
    assert run() == (WRITTEN, 1)
    edit(part)
    assert run() == (WRITTEN, 0)
    reload()
    assert run() == (WRITTEN.replace(part, "ZZZ"), 1)
    import_anew()
    assert run() == (WRITTEN.replace(part, "ZZZ"), 0)


@PARTS
def test_an_edit_that_was_never_loaded_spoils_no_later_run(own, part):
    edit(part)
    assert run()[0] == WRITTEN
    import_anew()
    assert run()[0] == WRITTEN.replace(part, "ZZZ")


@pytest.mark.parametrize("reloaded", ["own", "own_helper"])
def test_nor_does_reloading_one_module_of_two(own, reloaded):
    run()
    edit("CCC")
    importlib.reload(sys.modules[reloaded])
    assert run()[0] == WRITTEN
    import_anew()
    assert run()[0] == WRITTEN.replace("CCC", "ZZZ")


def test_nor_does_the_class_from_before_a_reload(own):
    old = own.Own
    edit("EEE")
    reload()
    assert run(old)[0] == WRITTEN
    assert run()[0] == WRITTEN.replace("EEE", "ZZZ")


@pytest.mark.parametrize("part", ["AAA", "EEE"])
def test_nor_does_old_bytecode(own, monkeypatch, part):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    reload()
    edit(part)
    reload()
    assert run()[0] == WRITTEN
    Path(importlib.util.cache_from_source(own.__file__)).unlink()
    import_anew()
    assert run()[0] == WRITTEN.replace(part, "ZZZ")


def test_a_constant_that_is_set_from_outside_counts(own):
    run()
    own.FIRST = "ZZZ"
    assert run()[0] == WRITTEN.replace("AAA", "ZZZ")


def test_comments_and_layout_do_not_count(own):
    run()
    edit("class Own", "\n# A remark.\nclass Own")
    reload()
    assert run() == (WRITTEN, 0)


def test_classes_from_one_function_do_not_share_results(own):
    def make():
        class Inner(own.Own): ...

        return Inner()

    assert fingerprint(make()) is None


def test_a_built_in_learner_depends_only_on_what_it_uses():
    modules = code_of("dem.learners.gazetteer", "dem.learners.svm").digests
    assert {"dem.learners.features", "dem.corpora.tokenize"} <= modules.keys()
    assert not {"dem", "dem.learners.crf", "dem.corpora.files", "dem.corpora.reading"} & modules.keys()


IN_WORKERS = """
import importlib, pathlib, dem, own

def show(learner="own:Own"):
    run = dem.run("sample", "sample", learners={"a": learner, "b": "pattern"}, ensembles="vote", jobs=2)
    print(next(iter(run.systems["a"].prediction.sentence_tags()))[0][2:5], run.info["fits"]["trained"])

def write(label):
    pathlib.Path("own.py").write_text(original.replace("AAA", label))

original = pathlib.Path("own.py").read_text()
write("XXX")
show()  # the workers import the edit, and this process has not
write("AAA")
importlib.reload(own)
show()
write("YYY")
importlib.reload(own)
show()
show()
class InScript(own.Own): ...
show(InScript)
show(InScript)
"""


def test_workers_run_the_reloaded_code(own, tmp_path):
    Path("script.py").write_text(IN_WORKERS)
    process = start([sys.executable, "script.py"], tmp_path, PYTHONDONTWRITEBYTECODE=1)
    lines = process.communicate()[0].splitlines()
    assert lines == ["XXX 8", "AAA 4", "YYY 4", "YYY 0", "YYY 4", "YYY 0"]
