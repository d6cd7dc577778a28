"""Writing files so that a failure never leaves half of one."""

import os
import tempfile
from pathlib import Path

from recsys_utils.system.errors import UserError


def require_writable(path: Path) -> None:
    """Fail now, and not after minutes of work, if `path` cannot be written."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"\0")
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step: a reader sees the old file or the new one, never a mixture."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error
