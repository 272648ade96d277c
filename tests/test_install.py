"""The package as users get it: built, installed and run outside the checkout."""

import shutil
import subprocess
import sys

import pytest

from tests.processes import ROOT, start

CHECK = """
import sys, corpora, dem, pathlib
from dem.cli import cli
assert all(pathlib.Path(module.__file__).is_relative_to(sys.argv[1]) for module in (corpora, dem))

class WithoutExtras:
    def find_spec(self, name, *_):
        if name in ("torch", "transformers", "gensim", "distributed"):
            raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, WithoutExtras())
for arguments in ("run --out out", "tag out out/predictions.tsv --to html", "experiment --help"):
    cli(arguments.split(), standalone_mode=False)
for arguments, extra in (("run --pool paper", "[neural]"), ("run --seed 9 --scheduler x", "[cluster]")):
    try:
        cli(arguments.split(), standalone_mode=False)
    except Exception as error:
        assert "pip install" in str(error) and extra in str(error), error
    else:
        raise AssertionError(arguments)
"""


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository that holds the working tree, without anything built in it."""
    copy = tmp_path_factory.mktemp("install") / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "runs", "tests"))
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Copy"]):
        call("git", *arguments, cwd=copy)
    return copy


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_it_installs_and_runs_outside_the_checkout_without_the_extras(source, tmp_path, form):
    pip, site = [sys.executable, "-m", "pip"], tmp_path / "site"
    package = f"git+{source.as_uri()}"
    if form == "wheel":
        call(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source, cwd=tmp_path)
        (package,) = tmp_path.glob("dem_ner-*.whl")
    call(*pip, "install", "--no-deps", "--target", site, package, cwd=tmp_path)
    assert (site / "bin" / "dem").exists() and list(site.glob("experiments/**/paper-tables.toml"))
    process = start([sys.executable, "-c", CHECK, site], tmp_path / "elsewhere", PYTHONPATH=site)
    output = process.communicate()[0]
    assert process.returncode == 0, output
    assert (tmp_path / "elsewhere" / "out" / "report.html").exists()


def test_help_imports_no_numerical_library():
    code = "import sys; from dem.cli import cli; cli(['--help'], standalone_mode=False)"
    code += "; assert 'numpy' not in sys.modules"
    call(sys.executable, "-c", code, cwd=ROOT)
