"""CPU seconds of tagging, and of the stages after it, on the ten largest dictionaries; and how linking grows.

python -m benchmarks.people_speed
"""

import resource
import time
from copy import copy

import dem
from benchmarks.labelled_books import DATA
from dem.books.people import names
from dem.books.pipeline import Pipeline
from dem.books.sources.files import find_sources
from dem.corpora.arabic.name_parts import name_parts
from dem.corpora.collector import collector_paused

DICTIONARIES = "IbnYunus Mashahir MucjamShucara Faradi Jadhwat Tahbir Bashkuwal Dabbi Sarifini MacrifaQurra"


class TimedPipeline(Pipeline):
    """It keeps the books as they were before linking."""

    def __init__(self):
        super().__init__(["PERS", "LOC", "ORG"], people=True)
        self.link, self.linker.link = self.linker.link, self.keep

    def keep(self, books):
        self.unlinked = books


def seconds(work):
    start = time.process_time()
    return work(), time.process_time() - start


if __name__ == "__main__":
    paths = [str(next(DATA.glob(f"chronicles/*{name}*"))) for name in DICTIONARIES.split()]
    passages, tagging = seconds(lambda: dem.tag_book(dem.load("arabic"), *paths).passages)
    sources = {source.name: source for source in find_sources(paths, None, "utf-8")}
    pipeline = TimedPipeline()
    _, reading = seconds(lambda: list(pipeline.books((sources[one.source], one) for one in passages)))
    words = sum(len(passage.prose.split()) for passage in passages)
    print(f"{words:,} words: tagging {tagging:.1f} s; filing names, dates and biographies {reading:.1f} s")
    for count in (10, 5, 2):
        books = [copy(book) for book in pipeline.unlinked[:: 10 // count]]
        with collector_paused():
            _, linking = seconds(lambda books=books: pipeline.link(books))
        print(f"{sum(len(book.biographies) for book in books):,} biographies: linking {linking:.1f} s")
        for cached in (name_parts, names.name_of, names.name_of_parts):
            cached.cache_clear()
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")
