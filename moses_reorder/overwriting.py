"""Keeps a command's outputs off the files that it reads."""

from __future__ import annotations

import os
from collections.abc import Iterable

from moses_reorder.errors import UsageError
from moses_reorder.files import STANDARD_STREAM, Path


def refuse_to_overwrite(read: Iterable[Path | None], written: Iterable[Path | None]) -> None:
    """Raise if a file to be written is also read, or is written twice."""
    taken = {os.path.realpath(path) for path in read if path and path != STANDARD_STREAM}
    for path in written:
        if path and path != STANDARD_STREAM and not _is_device(path):
            if (real := os.path.realpath(path)) in taken:
                raise UsageError(f"this would overwrite {os.fspath(path)}; choose another name")
            taken.add(real)


def _is_device(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)
