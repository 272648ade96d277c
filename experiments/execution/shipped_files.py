"""The files that a learner's settings name: found for digests, and packed for workers that lack them."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from dem.corpora.files import files_in
from dem.corpora.guard import note_input


def _mapped(setting: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(setting, dict):
        return {key: _mapped(value, change) for key, value in setting.items()}
    if isinstance(setting, list | tuple):
        items = [_mapped(item, change) for item in setting]
        return items if isinstance(setting, list) else tuple(items)
    return change(setting)


def with_files_as(settings: Any, change: Callable[[Path, list[Path]], Any]) -> Any:
    """The settings, with `change(path, its files)` in place of each that names a file or a folder."""

    def one(value: Any) -> Any:
        if not isinstance(value, str | PathLike) or value == "":
            return value
        try:
            path = Path(value).expanduser().absolute()
            path.stat()
        except (ValueError, OSError, RuntimeError):  # text that names nothing
            return value
        files = [path] if path.is_file() else files_in(path)
        for file in files:
            note_input(file)
        return change(path, files)

    return _mapped(settings, one)


@dataclass(frozen=True)
class _ShippedFiles:
    name: str
    files: dict[str, bytes]

    def unpack(self, scratch: Path) -> str:
        folder = Path(mkdtemp(dir=scratch))
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return str(folder / self.name)


def packed(settings: dict[str, Any]) -> dict[str, Any]:
    def pack(path: Path, files: list[Path]) -> _ShippedFiles:
        return _ShippedFiles(
            path.name, {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files}
        )

    return with_files_as(settings, pack)


def unpacked(settings: dict[str, Any], scratch: Path) -> dict[str, Any]:
    return _mapped(
        settings, lambda value: value.unpack(scratch) if isinstance(value, _ShippedFiles) else value
    )
