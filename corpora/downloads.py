"""Published files, downloaded once and checked on every use."""

from pathlib import Path

from dem.corpora.errors import DemError
from dem.corpora.files import sha256

TIMEOUT = 30.0  # seconds without an answer
_RETRIES = 3


def fetched(name: str, address: str, checksum: str, path: Path) -> Path:
    if not path.exists():
        import pooch

        pooch.get_logger().setLevel("WARNING")
        source = pooch.Pooch(path.parent, "", {path.name: checksum}, {path.name: address}, _RETRIES)
        try:
            source.fetch(path.name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT))
        except (OSError, ValueError) as error:
            raise DemError(
                f"Could not download {name} from {address} ({error}). "
                f"A copy of that file can be saved as {path}."
            ) from None
    elif sha256(path) != checksum:
        raise DemError(f"{path} is not the published file: its checksum differs. Move it away to fetch anew.")
    return path
