"""Loading models from a hub, here a small one on this machine, and refusing those that can't run."""

import hashlib
import json
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import torch
import transformers

from dem.corpora.errors import DemError
from dem.learners.neural.hub import find_model
from dem.learners.registry import make_learner
from tests.support.processes import start

COMMIT = "c" * 40
LOADING = """
import pathlib, threading
from dem.learners.neural import hub

started, start = [], threading.Thread.start
threading.Thread.start = lambda thread: (started.append(thread.name), start(thread))[1]

def load():
    model = hub.find_model("someone/old")
    print(model.version, len(model.tokenizer()), model.network("AutoModel").config.model_type)

load()
pathlib.Path("down").touch()
hub._latest_commit.cache_clear(), hub._is_out_of_reach.cache_clear()  # as in a later process
load()
print([name for name in started if "conversion" in name])
"""


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        folder = self.server.model
        if (self.server.place / "down").exists():
            self.server.unanswered.append(self.path)
            return
        name = self.path.partition("?")[0].rpartition("/")[2]
        is_listing = self.path.startswith("/api/") and name in ("main", COMMIT)
        found = is_listing or (folder / name).is_file()
        content = b""
        if is_listing:
            listed = [{"type": "file", "path": p.name, "size": 1, "oid": "0"} for p in folder.iterdir()]
            content = json.dumps(listed).encode()
        elif found:
            content = (folder / name).read_bytes()
        self.send_response(200 if found else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        if not found:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def test_old_weights_load_without_a_conversion_and_again_without_the_hub(bert, tmp_path):
    model = Path(shutil.copytree(bert, tmp_path / "model"))
    torch.save(transformers.AutoModel.from_pretrained(model).state_dict(), model / "pytorch_model.bin")
    (model / "model.safetensors").unlink()
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.model, server.place, server.unanswered = model, tmp_path, []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        process = start(
            [sys.executable, "-c", LOADING],
            tmp_path,
            HF_ENDPOINT=f"http://127.0.0.1:{server.server_port}",
            HF_HUB_CACHE=tmp_path / "downloads",
            HF_HUB_OFFLINE=0,
            DISABLE_SAFETENSORS_CONVERSION=0,
            NO_PROXY="127.0.0.1",
        )
        output = process.communicate()[0]
        server.shutdown()
    loaded = f"{COMMIT} {len(find_model(bert).tokenizer())} bert"
    assert output.splitlines()[-3:] == [loaded, loaded, "[]"], output
    assert len(server.unanswered) == 2  # for the newest version, and for the one to load


def test_a_folders_version_is_the_same_on_every_system(tmp_path):
    for name in ("README.md", "config.json", "Thumbs.db", ".DS_Store"):
        (tmp_path / name).write_text(name)
    digests = [hashlib.sha256(name.encode()).hexdigest() for name in ("README.md", "config.json")]
    assert find_model(str(tmp_path)).version == hashlib.sha256("".join(digests).encode()).hexdigest()


SMALL = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}


@pytest.mark.parametrize("mode", ["frozen", "fine-tuned", "ready"])
@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("longformer", SMALL | {"attention_window": 8}),
        ("xlnet", {"d_model": 32, "n_layer": 3, "n_head": 2, "d_inner": 32}),
        ("funnel", {"d_model": 32, "block_sizes": [1, 1], "n_head": 2, "d_inner": 32}),
        ("xmod", SMALL),
    ],
)
def test_an_encoder_that_cannot_run_is_refused_by_its_kind(bert, tmp_path, kind, sizes, mode):
    folder = shutil.copytree(bert, tmp_path / "model")
    config = transformers.AutoConfig.for_model(kind, vocab_size=50, **sizes)
    transformers.AutoModelForTokenClassification.from_config(config).save_pretrained(folder)
    with pytest.raises(DemError, match=f"of the kind {kind}, which dem can't run"):
        make_learner("transformer", {"model": str(folder), "mode": mode}).validate()
