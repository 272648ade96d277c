"""Nothing is lost, and no one is let in."""

import socket
from urllib.parse import urlsplit

import psutil
import pytest

from dem.app import jobs, uploads
from dem.app.folder import open_folder
from dem.corpora.errors import DemError
from dem.learners.archive import write_archive
from tests.app import work
from tests.support.processes import wait_for

LABELLED = b"Anna B-PER\nleft O\n"
RUN = {"train": "sample:train", "test": "sample:test", "learner": "crf", "ensemble": "dem"}


def test_it_answers_only_on_loopback_to_its_key_host_and_origin(app):
    listening = [one for one in psutil.Process(app.process.pid).net_connections() if one.status == "LISTEN"]
    assert [(one.family, one.laddr.ip) for one in listening] == [(socket.AF_INET, "127.0.0.1")]
    port = urlsplit(app.address).port
    assert app.request("experiments/").status == 200
    refused = [
        app.request("/"),
        app.request("/static/app.js"),
        app.request("/wrong/experiments/"),
        app.request("experiments/", headers={"Host": f"example.invalid:{port}"}),
        app.request("experiments/", headers={"Origin": "null"}),
        app.request("experiments/new", "POST"),
        app.request("experiments/new", "POST", headers={"Origin": f"http://127.0.0.1:{port + 1}"}),
    ]
    assert {response.status for response in refused} == {403}


def test_a_request_names_no_code_address_or_outside_file(app, tmp_path):
    outside = tmp_path / "outside.conll"
    outside.write_bytes(LABELLED)
    (app.folder.root / "link.conll").symlink_to(outside)
    (app.folder.root / "hf:name.dem").touch()
    before = len(jobs.listed(app.folder))
    for wrong in [
        {"learner": "tests.support.processes:GatedSvm"},
        {"learner": "llm:model"},
        {"tagger": "hf:name.dem"},
        {"ensemble": "dem.combiners.dem:Dem"},
        {"own_predictors": "on", "predictor": "module:Class"},
        {"ensemble.dem.predictors": "module:Class"},
        {"learner": "gazetteer", "learner.gazetteer.lists": str(outside)},
        {"train": str(outside)},
        {"dev": "link.conll"},
    ]:
        assert app.post("experiments/new", RUN | wrong)["error"].startswith("There is no "), wrong
    for path in ("settings/learner/os:system", "corpus?name=../outside.conll", "run/report?run=.."):
        assert app.request(f"experiments/{path}").status == 400
    assert len(jobs.listed(app.folder)) == before
    (app.folder.root / "hf:name.dem").unlink()


def test_a_model_file_that_names_a_hub_model_is_refused(app):
    member = {"tagger": "hf", "kind": "hf", "settings": {"model": "someone/theirs"}}
    inner = {"tagger": "model", "state": {"members": {"theirs": member}}}
    write_archive(app.folder.root / "given.dem", "model", {"members": {"inner": inner}})
    assert "follows no such name" in app.post("experiments/new", RUN | {"tagger": "given.dem"})["error"]
    (app.folder.root / "given.dem").unlink()


def test_an_upload_stays_in_the_folder_and_replaces_nothing(app):
    for stored in ("up.conll", "up-2.conll"):
        assert app.upload("experiments/corpora", "../../up.conll", LABELLED)["go"].endswith(stored)
        assert (app.folder.root / "labelled" / stored).read_bytes() == LABELLED


def test_a_file_over_the_limit_is_refused_in_the_page(app, page, tmp_path):
    with (tmp_path / "large.conll").open("wb") as file:
        file.truncate(uploads.LIMIT + 1)
    page.goto(f"{app.address}experiments/corpora")
    page.set_input_files("input[type=file]", tmp_path / "large.conll")
    assert page.get_by_role("alert").inner_text() == uploads.TOO_LARGE


def test_work_outlasts_a_killed_app_and_a_full_disk_and_a_second_app_sees_it(app, start_app):
    second = start_app(app.folder.root)
    assert second.upload("experiments/corpora", "kept.conll", LABELLED)["go"]
    job = jobs.start(app.folder, work.wait, {}, title="Long work", half="experiments")
    assert "Running" in second.request(f"jobs/{job.id}").text

    process = psutil.Process(second.process.pid)
    if hasattr(process, "rlimit"):  # no file can grow, as on a full disk
        process.rlimit(psutil.RLIMIT_FSIZE, (0, 0))
        assert "not saved" in second.upload("experiments/corpora", "lost.conll", LABELLED * 50_000)["error"]
        assert "not saved" in second.post("experiments/corpus?name=labelled/kept.conll")["error"]
    second.kill()

    listing = app.request("experiments/corpora").text
    assert "kept.conll" in listing and "lost.conll" not in listing
    assert app.request(f"{urlsplit(second.address).path}experiments/").status == 403
    app.post(f"jobs/{job.id}/cancel")
    wait_for(lambda: jobs.get(app.folder, job.id).state == "cancelled")


def test_an_older_folder_is_upgraded_and_a_newer_one_is_left_alone(tmp_path):
    steps = ["CREATE TABLE t (a); INSERT INTO t VALUES ('x;y')", "ALTER TABLE t ADD b DEFAULT 2"]
    open_folder(tmp_path, {"notes": steps[:1]})
    with open_folder(tmp_path, {"notes": steps}).reading() as db:
        assert [tuple(row) for row in db.execute("SELECT * FROM t")] == [("x;y", 2)]
    with pytest.raises(DemError, match="newer release"):
        open_folder(tmp_path, {"notes": steps[:1]})
