"""How fast dates are read, and how well hidden ones are recovered: python -m benchmarks.dates"""

import re
import time
from collections import Counter
from dataclasses import replace

from benchmarks.labelled_books import DATA
from dem.books.sources.files import find_sources
from dem.books.stages.dates.dater import Dater

ANNALS = ("0240IbnKhayyat*", "0488ZahirDin*", "0555IbnQalanisi*", "0725BaybarsMansuri.Zubdat*")
OTHERS = ("0660IbnCadim*", "0911Suyuti.TarikhKhulafa*", "0578IbnBashkuwal*", "0748Dhahabi.MacrifaQurra*")
HUNDREDS = re.compile(r"(?<=ين|رة)\s+و(?:\w+ ?)?(?:مائة|مئة|ماية|مائتين)$")
EVERY = 3  # one century in so many is hidden
PARAGRAPH = 80  # characters, at least


def passages_of(pattern):
    [source] = find_sources([str(next(DATA.glob(f"*/{pattern}")))], None, "utf-8")
    return list(source.passages())


def blanked(passage, start, end):
    prose = passage.prose
    return replace(passage, masked=prose[:start] + " " * (end - start) + prose[end:])


def centuries(passages, dated):
    """Against the century that the book wrote."""
    whole = [
        (number, date, found.start())
        for number, passage in enumerate(dated)
        for date in passage.dates
        if (found := HUNDREDS.search(passage.prose, date.start, date.end))
    ][::EVERY]
    hidden = list(passages)
    for number, date, start in whole:
        hidden[number] = blanked(hidden[number], start, date.end)
    again = Dater()(hidden, None)
    for number, date, _ in whole:
        year = next((one.year for one in again[number].dates if one.start == date.start), None)
        yield "empty" if year is None else "right" if year == date.year else "wrong"


def annals(passages, dated):
    """The year in the middle of each paragraph, against that of the heading above it, which is hidden."""
    hidden, truths, year = [], [], None
    for passage, read in zip(passages, dated, strict=True):
        middle = len(passage.text) // 2
        if passage.heading_level and read.dates and read.dates[0].start < 30:
            year = read.dates[0].year
            passage = blanked(passage, read.dates[0].start, read.dates[0].end)
        elif year and len(passage.prose.strip()) >= PARAGRAPH:
            passage = passage.with_entities([passage.entity(middle, middle + 1, "X")])
            truths.append(year)
        hidden.append(passage)
    found = [one.date for passage in Dater()(hidden, None) for one in passage.entities]
    for date, truth in zip(found, truths, strict=True):
        yield "empty" if date is None else "right" if date.year == truth else "wrong"


def main():
    words = seconds = 0
    outcomes = {"centuries": Counter(), "annals": Counter()}
    for pattern in ANNALS + OTHERS:
        passages = passages_of(pattern)
        start = time.process_time()
        dated = Dater()(passages, None)
        seconds += time.process_time() - start
        words += sum(len(passage.prose.split()) for passage in passages)
        outcomes["centuries"].update(centuries(passages, dated))
        if pattern in ANNALS:
            outcomes["annals"].update(annals(passages, dated))
    print(f"{words / seconds:,.0f} words a CPU second")
    for name, counts in outcomes.items():
        shares = ", ".join(f"{key} {counts[key] / counts.total():.1%}" for key in ("right", "wrong", "empty"))
        print(f"{counts.total():,} with hidden {name}: {shares}")


if __name__ == "__main__":
    main()
