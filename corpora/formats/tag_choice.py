"""Which of a table's columns of tags to read: the one that is asked for, or that its format defines."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from dem.corpora.errors import DemError
from dem.corpora.formats.columns import Columns, role_of
from dem.corpora.formats.rows import Table, no_tags
from dem.corpora.labels import is_numeric
from dem.corpora.model import OUTSIDE
from dem.corpora.schemes import split_tag

Role = Literal["gold", "predicted"]

GERMEVAL = "GermEval's outer layer"
_CHUNKS = {"NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "INTJ", "LST", "UCP", "NC", "PC", "VC"}
_MAIN_LAYERS = {"necoarselit": "HIPE's coarse literal layer", "outer": "the outer layer"}


class _Choice(NamedTuple):
    column: int
    reason: str
    by_place: bool = False  # no name says what the column is


def with_tags_chosen(table: Table, role: Role, column: str | None = None) -> Table:
    if column:
        return table.using(column_named(table.path, table.columns, column))
    if not table.columns.tags:
        raise no_tags(table.path)
    choice = _choose(table, role)
    chosen = table.using(choice.column)
    others = [index for index in table.columns.tags if index != choice.column]
    if not others:
        return chosen
    note = (
        f"{table.path.name}: the tags are from column {table.columns.name(choice.column)}, {choice.reason}, "
        f"and not from {listed(table.columns, others)}. "
        f"To choose another, write {table.path.name}:{table.columns.name(others[0])}"
    )
    return replace(chosen, notes=(*chosen.notes, note), chosen_by=choice.reason if choice.by_place else "")


def column_named(path: object, columns: Columns, column: str) -> int:
    names = [columns.name(index) for index in range(columns.width)]
    folded = [name.casefold() for name in names]
    if column in names:
        return names.index(column)
    if column.casefold() in folded:
        return folded.index(column.casefold())
    if column in map(str, range(1, columns.width + 1)):
        return int(column) - 1
    raise DemError(f"There is no column named {column!r} in {path}. Choose from: {', '.join(names)}.")


def listed(columns: Columns, indices: Sequence[int]) -> str:
    return ", ".join(map(columns.name, indices))


def undecided(table: Table, indices: Sequence[int]) -> DemError:
    described = (
        f"{table.columns.name(i)} ({', '.join(sorted(_types(table, i))[:4]) or 'all O'})" for i in indices
    )
    return DemError(
        f"{table.path} has several columns of tags: {'; '.join(described)}. "
        f"Choose one after the file's name, as in {table.path}:{table.columns.name(indices[-1])}"
    )


def _types(table: Table, index: int) -> set[str]:
    return {split_tag(tag.strip())[1] for tag in {cells[index] for cells in table.rows}} - {"", "o", "_"}


def entity_columns(table: Table) -> list[int]:
    """The columns of tags, less those of syntactic chunks as in CoNLL-2003."""
    tags = table.columns.tags
    if len(tags) == 1:
        return list(tags)
    types = {index: {label.upper() for label in _types(table, index)} for index in tags}
    return [i for i in tags if 2 * len(types[i] & _CHUNKS) <= len(types[i])] or list(tags)


def _choose(table: Table, role: Role) -> _Choice:
    columns = table.columns
    roles = {index: role_of(columns.name(index)) for index in entity_columns(table)}
    named = [index for index in roles if roles[index] == role]
    left = [index for index in roles if roles[index] in (role, "tags", None)]
    if not left and role == "predicted":
        raise DemError(
            f"{table.path} has only gold tags, which are not taken for a prediction. "
            f"If they are one, write {table.path}:{columns.name(min(roles))}"
        )
    left = named or left or list(roles)
    if len(left) == 1:
        return _Choice(left[0], "by its name" if roles[left[0]] else "the one left that holds entities")
    for name, reason in _MAIN_LAYERS.items():
        if (index := columns.named([name])) in left:
            return _Choice(index, reason)
    if not columns.header and _is_germeval(table, left):
        return _Choice(left[0], GERMEVAL, by_place=True)
    if role == "predicted" and not columns.header and len(left) == 2:
        return _Choice(left[1], "the last, as for conlleval", by_place=True)
    if role == "gold":
        plain = [index for index in left if roles[index] == "tags"]
        used = [index for index in left if _types(table, index)]
        if len(plain) == 1:
            return _Choice(plain[0], "by its name")
        if len(used) == 1:
            return _Choice(used[0], "the only one that is not all O")
    raise undecided(table, left)


def _is_germeval(table: Table, tags: Sequence[int]) -> bool:
    """A token's number, the token, its outer tag, and a rarer inner tag that lies within outer names."""
    if list(tags) != [2, 3] or not is_numeric(table.column(0)) or table.columns.sentence is not None:
        return False
    pairs = [pair for pair in zip(table.column(2), table.column(3), strict=True) if set(pair) != {OUTSIDE}]
    inner = [(outer, tag) for outer, tag in pairs if tag != OUTSIDE]
    strays = sum(outer == OUTSIDE or (outer == tag and tag.startswith("B")) for outer, tag in inner)
    return 2 * len(inner) <= len(pairs) and 5 * strays <= len(inner)
