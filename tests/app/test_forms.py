"""What the forms keep and refuse, without a browser or a job."""

import io
import shutil

import pytest
from werkzeug.datastructures import MultiDict

from dem.app import jobs
from dem.app.books.views.downloads import file_name
from dem.app.experiments import choices, corpora
from dem.app.experiments.run_form import keywords_of
from dem.app.folder import open_folder
from dem.app.halves import HALVES
from dem.app.models import list_models
from dem.app.site import make_site
from dem.corpora.errors import DemError
from dem.training.options import Options
from tests.support.processes import ROOT

RUN = {"train": "sample:train", "test": "sample:test", "learner": "pattern"}


@pytest.fixture
def folder(tmp_path):
    return open_folder(tmp_path, {"jobs": jobs.STEPS} | {half.blueprint.name: half.steps for half in HALVES})


@pytest.fixture
def client(folder):
    client = make_site(folder).test_client()
    client.environ_base["HTTP_ACCEPT"] = "application/json"
    return client


def files(*names, content=b"a O\n"):
    return {"files": [(io.BytesIO(content), name) for name in names]}


def test_files_keep_their_names_and_one_that_cannot_keeps_no_other_out(client, folder):
    answer = client.post(
        "/experiments/corpora", data=files("my labels (final).xlsx", "a[1].csv", "\u200fأَخبار.csv")
    )
    assert {path.name for path in folder.root.glob("labelled/*")} == {"my labels (final).xlsx", "أَخبار.csv"}
    assert "a[1].csv\u2069 was not added. A name can&#39;t contain [ ]" in client.get(answer.json["go"]).text
    assert corpora.title_of("labelled/my labels (final).xlsx[80%:]") == "my labels (final).xlsx, 80–100%"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("../My run <b>2</b>", "/ < >"),
        ("..", "full stop"),
        ("a,b", "contain ,"),
        ("NUL", "device"),
        ("ب" * 101, "long"),
    ],
)
def test_a_runs_name_is_refused_with_the_reason(client, name, reason):
    assert reason in client.post("/experiments/new", data=RUN | {"name": name}).json["error"]


def test_only_text_files_must_share_an_encoding(client, folder):
    client.post("/experiments/corpora", data=files("old.csv", "new.csv", "sheet.xlsx"))
    corpora.set_reading(folder, "labelled/old.csv", corpora.Reading(encoding="cp1256"))
    form = RUN | {"train": "labelled/old.csv"}
    assert keywords_of(folder, MultiDict(form | {"test": "labelled/sheet.xlsx"}))["encoding"] == "cp1256"
    with pytest.raises(DemError, match=r"old\.csv is cp1256 and new\.csv is utf-8"):
        keywords_of(folder, MultiDict(form | {"test": "labelled/new.csv"}))


def test_pages_name_fields_and_models_in_words_and_explain_settings(client, folder):
    assert (
        "“Rename types” takes" in client.post("/experiments/new", data=RUN | {"renames": "x"}).json["error"]
    )
    (folder.root / "models").mkdir()
    (folder.root / "models/taught-36.dem").touch()
    assert list_models(folder)[1].title.startswith("The model that you taught on ")
    offered = choices.all_choices(folder)
    owners = [("learner", one.name) for one in offered["learner"] if one.is_main]
    for kind, name in [*owners, *(("ensemble", one.name) for one in offered["ensemble"])]:
        assert all(setting.hint for setting in choices.settings_of(kind, name).values()), name


def test_the_model_of_a_run_with_spaces_in_its_name_can_be_a_member(folder, monkeypatch):
    shutil.copytree(ROOT / "tests/stored/format-3", folder.root / "runs/My run (2)")
    monkeypatch.chdir(folder.root)
    keywords = keywords_of(folder, MultiDict(RUN | {"tagger": "runs/My run (2)/model.dem"}))
    assert list(Options(learners=keywords["learners"]).members()) == ["pattern", "My-run--2"]


def test_a_download_names_its_format_where_the_suffix_does_not():
    assert [file_name("books", kind, 2) for kind in ("tei", "markdown")] == [
        "books-tei.zip",
        "books-markdown.zip",
    ]
    assert [file_name("labels", kind, 1) for kind in ("hf", "conll")] == ["labels-hf.jsonl", "labels.conll"]
