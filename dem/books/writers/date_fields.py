"""A date and an action as the fields of a record or the cells of a row."""

from typing import Any

from dem.books.sources.references import page_label
from dem.books.stages.dates.actions import Action
from dem.corpora.dates import Date

YEAR_COLUMNS = (
    "year",
    "month",
    "day",
    "qualifier",
    "ce",
    "year_words",
    "year_page",
    "year_line",
    "year_basis",
)
ACTION_COLUMNS = ("verb", "preposition", "subject", "subject_person", "subject_basis")


def date_record(date: Date) -> dict[str, Any]:
    days = {"first_day": date.first_day.isoformat(), "last_day": date.last_day.isoformat()}
    return {**date._asdict(), "ce": date.ce, **days}


def year_fields(date: Date | None) -> dict[str, Any]:
    if date is None:
        return dict.fromkeys(YEAR_COLUMNS)
    page = None if date.page is None else page_label(date.volume, date.page)
    values = (
        date.year,
        date.month,
        date.day,
        date.qualifier,
        date.ce,
        date.text,
        page,
        date.line,
        date.basis,
    )
    return dict(zip(YEAR_COLUMNS, values, strict=True))


def action_fields(action: Action | None) -> dict[str, Any]:
    return dict(zip(ACTION_COLUMNS, action, strict=True)) if action else dict.fromkeys(ACTION_COLUMNS)
