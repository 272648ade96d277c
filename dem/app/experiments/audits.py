"""Audits of a corpus: their suspects, the proposals that the user accepts, and the corrected corpus."""

import json
import shlex
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from sqlite3 import Row
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import dem
from dem.app.experiments import corpora
from dem.app.folder import Folder
from dem.corpora.errors import DemError
from dem.corpora.formats.records import json_line
from dem.corpora.grouping import by_key
from dem.corpora.model import Span
from dem.corpora.schemes import to_tags

if TYPE_CHECKING:
    from dem.app.worker import Work

TABLES = """
    CREATE TABLE audits (
        id INTEGER PRIMARY KEY AUTOINCREMENT, corpus TEXT NOT NULL, source TEXT NOT NULL,
        reading TEXT NOT NULL, started REAL NOT NULL, notes TEXT, corrected TEXT
    );
    CREATE TABLE audit_suspects (
        audit INTEGER NOT NULL REFERENCES audits, number INTEGER NOT NULL, suspect TEXT NOT NULL,
        accepted INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (audit, number)
    )"""
FILES = {"audit.xlsx": "The list, for Excel", "audit.html": "A page for correcting by hand"}


def add(folder: Folder, corpus: corpora.ListedCorpus, source: str) -> int:
    with folder.writing() as db:
        return db.execute(
            "INSERT INTO audits (corpus, source, reading, started) VALUES (?, ?, ?, ?) RETURNING id",
            (corpus.name, source, json.dumps(corpus.reading._asdict()), time.time()),
        ).fetchall()[0][0]


def listed(folder: Folder, corpus: str) -> list[Row]:
    with folder.reading() as db:
        return db.execute("SELECT * FROM audits WHERE corpus = ? ORDER BY id DESC", (corpus,)).fetchall()


def find(folder: Folder, number: int) -> Row:
    """Its notes are None until it is done."""
    with folder.reading() as db:
        audit = db.execute("SELECT * FROM audits WHERE id = ?", (str(number),)).fetchone()
    if audit is None:
        raise DemError(f"There is no audit {number} in this folder.")
    return audit


def command_of(audit: Row) -> str:
    options = corpora.Reading(**json.loads(audit["reading"])).options()
    return shlex.join(["dem", "audit", audit["source"], *options])


def file_of(folder: Folder, number: int, name: str) -> Path:
    return folder.inside(folder.own / "audits" / str(number) / name)


def suspects_of(folder: Folder, number: int) -> list[dict[str, Any]]:
    with folder.reading() as db:
        rows = db.execute(
            "SELECT * FROM audit_suspects WHERE audit = ? ORDER BY number", (number,)
        ).fetchall()
    return [
        json.loads(row["suspect"]) | {"number": row["number"], "accepted": row["accepted"]} for row in rows
    ]


def accept(folder: Folder, number: int, suspect: int, is_accepted: bool) -> None:
    with folder.writing() as db:
        changed = db.execute(
            "UPDATE audit_suspects SET accepted = ? WHERE audit = ? AND number = ?",
            (is_accepted, str(number), str(suspect)),
        ).rowcount
    if not changed:
        raise DemError("This audit has no such suspect. Load the page again.")


def _opened(folder: Folder, number: int) -> tuple[corpora.ListedCorpus, str, dict[str, Any]]:
    """Its corpus, the argument that names it, and how it is read. What is stored is checked again."""
    audit = find(folder, number)
    reading = corpora.Reading(**json.loads(audit["reading"])).checked()
    corpus = corpora.find(folder, audit["corpus"])._replace(reading=reading)
    if audit["source"] not in corpus.sources:
        raise DemError(f"There is no longer a corpus {audit['source']}.")
    return corpus, audit["source"], {"mapping": reading.mapping(), "encoding": reading.encoding}


def make_audit(work: "Work", number: int) -> None:
    from dem.auditing.answers import repeat_numbers

    _, source, reading = _opened(work.folder, number)
    work.progress("Reading the corpus")
    audit = dem.audit(source, **reading, progress=work.progress)
    for name in FILES if audit.suspects else ():
        audit.save(file_of(work.folder, number, name), force=True)
    repeats = repeat_numbers(audit.corpus)
    records = [_record(suspect, audit.corpus, repeats[suspect.sentence]) for suspect in audit]
    with work.folder.writing() as db:
        db.executemany(
            "INSERT INTO audit_suspects (audit, number, suspect) VALUES (?, ?, ?)",
            [(number, index, json.dumps(record)) for index, record in enumerate(records, 1)],
        )
        db.execute("UPDATE audits SET notes = ? WHERE id = ?", (json.dumps(audit.notes), number))


def _record(suspect: "dem.Suspect", corpus: "dem.Corpus", repeat: int) -> dict[str, Any]:
    from dem.auditing.table import changed_words, place_of, shown

    sentence = corpus.sentences[suspect.sentence]
    return {
        "sentence": suspect.sentence,
        "answer": {  # as the page for correcting saves it
            "tokens": sentence.tokens,
            "line": sentence.lines[0] if sentence.lines else None,
            "repeat": repeat,
            "was": sentence.spans,
        },
        "old": suspect.old,
        "new": suspect.new,
        "extent": suspect.extent,
        "kind": suspect.kind,
        "chance": shown(suspect.chance),
        "place": place_of(sentence, suspect.sentence, changed_words(suspect)[0]),
    }


def _answers(accepted: Sequence[Mapping[str, Any]]) -> Iterable[str]:
    for own in by_key(accepted, lambda suspect: suspect["sentence"]).values():
        answer = own[0]["answer"]
        kept = [name for name in answer["was"] if not any(name in suspect["old"] for suspect in own)]
        names = sorted(Span(*name) for name in [*kept, *(name for suspect in own for name in suspect["new"])])
        yield json_line(answer | {"ner_tags": to_tags(names, len(answer["tokens"]))}) + "\n"


def write_corrected(work: "Work", number: int) -> None:
    """As a new corpus. The one that was audited stays as it is."""
    folder = work.folder
    corpus, source, reading = _opened(folder, number)
    accepted = [suspect for suspect in suspects_of(folder, number) if suspect["accepted"]]
    original = Path(corpus.name if corpus.is_file else f"{source.replace(':', '-')}.conll")
    work.progress("Writing the corrected corpus")
    with TemporaryDirectory() as scratch:
        answers, saved = Path(scratch, "answers.jsonl"), Path(scratch, "files")
        answers.write_text("".join(_answers(accepted)), encoding="utf-8")
        out = saved / f"{original.stem}-corrected{original.suffix}"
        dem.correct_labels(source, answers, out, **reading)
        name = corpora.take_in(folder, out if out.is_dir() else saved)[0]
    corpora.set_reading(folder, name, corpus.reading)
    with folder.writing() as db:
        db.execute("UPDATE audits SET corrected = ? WHERE id = ?", (name, number))
