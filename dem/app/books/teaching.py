"""Teaching a model from the checked text, and scoring it on checked text that it has not learned."""

from collections.abc import Sequence
from typing import Any

import dem
from dem.app.books import log, snapshot
from dem.app.books.log import Checked
from dem.app.books.snapshot import Snapshot
from dem.app.books.work import refresh
from dem.app.models import TAUGHT, checked_model
from dem.app.worker import Work
from dem.corpora.alignment import whole_sentences
from dem.corpora.errors import DemError
from dem.corpora.model import Corpus
from dem.corpora.passages import Losses

FEWEST_PARTS = 2
TOO_FEW = f"Check at least {FEWEST_PARTS} parts first: one to learn from, and one to be scored on."
_HELD_OUT = 4  # one part in so many


def checked_corpus(shown: Snapshot, parts: Sequence[Checked], name: str) -> Corpus:
    query = "SELECT * FROM pieces WHERE book = ? AND start >= ? AND start < ? ORDER BY start"
    pieces = (piece for part in parts for piece in shown.all(query, part.book, part.start, part.end))
    return Corpus(name, tuple(whole_sentences(map(shown.passage, pieces), Losses())))


def teach(work: Work, model: str) -> dict[str, Any]:
    refresh(work)
    with work.folder.reading() as db, snapshot.latest(work.folder) as shown:
        assert shown
        books = shown.books()
        # In the order of checking, so that the held-out parts stay the same as more are checked.
        parts = sorted(part for part in log.checked(db) if part.book in books)
        if len(parts) < FEWEST_PARTS:
            raise DemError(TOO_FEW)
        held_out = parts[1::_HELD_OUT]
        sample = checked_corpus(shown, [part for part in parts if part not in held_out], "The checked text")
        test = checked_corpus(shown, held_out, "The held-out text")
    learned = {sentence.tokens for sentence in sample}
    test = test.with_sentences(sentence for sentence in test if sentence.tokens not in learned)
    if not test.entity_counts:
        raise DemError("The parts that are held out have no names to be scored on. Check some more.")
    work.progress("Learning from the checked text")
    before = dem.load(checked_model(work.folder, model))
    after = dem.adapt(before, sample)
    work.progress("Scoring")
    scores = [dem.score(test, one)["span"] for one in (before, after)]
    name = f"{TAUGHT}{work.number}.dem"
    after.save(work.folder.inside(name))
    return {
        "model": name,
        "before": scores[0],
        "after": scores[1],
        "learned": sample.token_count,
        "held_out": test.token_count,
        "names": test.entity_counts.total(),
    }
