"""Files that appear whole or not at all."""

import tempfile
from pathlib import Path


def write_whole(path: Path, contents: bytes) -> None:
    """A failure leaves the earlier file as it was."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(contents)
        draft.replace(path)
