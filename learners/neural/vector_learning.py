"""Learning fastText vectors from unlabelled text, with gensim."""

import logging
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from dem.corpora.arabic.spelling import normalise
from dem.corpora.errors import DemError
from dem.corpora.files import atomic
from dem.learners.plugins import imported

_LONGEST_LINE = 1000  # words; gensim drops the end of a very long one
_log = logging.getLogger("dem")


def learn_vectors(
    paragraphs: Iterable[Sequence[str]],
    out: Path,
    *,
    size: int,
    epochs: int,
    min_count: int,
    seed: int,
    threads: int,
) -> tuple[int, int]:
    """Write skip-gram vectors of the words' normal forms. Returns the numbers of tokens and of vectors."""
    fast_text = imported("gensim.models:FastText", "command dem vectors")
    from gensim.models.callbacks import CallbackAny2Vec

    class Progress(CallbackAny2Vec):
        done = 0

        def on_epoch_end(self, model: object) -> None:
            self.done += 1
            _log.info(f"vectors: epoch {self.done} of {epochs}")

    # A narrow window brings together words of one kind, rather than of one topic.
    model = fast_text(
        vector_size=size,
        sg=1,
        window=3,
        alpha=0.05,
        sample=1e-4,
        max_n=5,
        bucket=500_000,
        min_count=min_count,
        seed=seed,
        workers=threads,
    )
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text")
        with text.open("w", encoding="utf-8", newline="\n") as file:
            for paragraph in paragraphs:
                words = [word for token in paragraph if (word := "".join(normalise(token).split()))]
                for start in range(0, len(words), _LONGEST_LINE):
                    file.write(" ".join(words[start : start + _LONGEST_LINE]) + "\n")
        model.build_vocab(corpus_file=str(text))
        if len(model.wv) < 2:
            raise DemError(f"That is too little text: fewer than two words occur {min_count} times or more.")
        tokens = model.corpus_total_words
        model.train(corpus_file=str(text), total_words=tokens, epochs=epochs, callbacks=[Progress()])
    with atomic(out) as draft:
        model.wv.save_word2vec_format(str(draft))
    return tokens, len(model.wv)
