"""A secret in a file of the home, on which two processes agree without talking."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path


def kept_secret(path: Path, fresh: str) -> str:
    """What the file holds. Whoever comes first fills it with `fresh`, for its owner's eyes only."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(fresh)
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                path.hardlink_to(Path(draft.name))
    return path.read_text()
