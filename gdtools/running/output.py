"""Write files atomically, and never overwrite a file that the user created or edited."""

import json
import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path


def manifest_name(command: str) -> str:
    """Return the name of the manifest, which lists the files that a command wrote."""
    return f".gdcourse-{command}.json"


@dataclass(frozen=True)
class OutputFolder:
    """A command's `--out` folder. Only unmodified files in its manifest are replaced or deleted."""

    folder: Path
    command: str

    def check(self, names: Iterable[str]) -> None:
        """Raise a ValueError if one of these paths has a file that the user created or edited."""
        known_digests = {digest for _, digest in self._read_manifest()}
        for path in (self.folder / name for name in names):
            blocked = [parent for parent in path.parents if parent.is_file()]
            if blocked or (path.exists() and _digest(path) not in known_digests):
                raise ValueError(
                    f"{(blocked or [path])[0]} is in the way: {self.command} did not write it, or "
                    "it has been changed since. Move it, or choose another --out"
                )

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write these files, and delete those from an earlier run that are no longer wanted."""
        self.check(files)
        old = self._read_manifest()
        new = [(name, sha256(content).hexdigest()) for name, content in files.items()]
        # Update the manifest first, so that it covers every file even if this run is interrupted.
        self._write_file(manifest_name(self.command), json.dumps(old + new).encode())
        for name, digest in old:
            path = self.folder / name
            inside = path.resolve().is_relative_to(self.folder.resolve())
            if name not in files and inside and _digest(path) == digest:
                path.unlink()
                with suppress(OSError):  # the folder is not empty
                    path.parent.rmdir()
        for name, content in files.items():
            self._write_file(name, content)
        self._write_file(manifest_name(self.command), json.dumps(new).encode())

    def _read_manifest(self) -> list[tuple[str, str]]:
        manifest = self.folder / manifest_name(self.command)
        try:
            entries = json.loads(manifest.read_bytes()) if manifest.exists() else []
            return [(str(name), str(digest)) for name, digest in entries]
        except (ValueError, TypeError):
            raise ValueError(f"{manifest} is damaged: choose another --out") from None

    def _write_file(self, name: str, content: bytes) -> None:
        write_atomically(self.folder / name, content)


def write_atomically(path: Path, content: bytes) -> None:
    """Write a temporary file and rename it, so that a failure cannot leave a partial file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".gdcourse-draft-{os.getpid()}")
    try:
        temporary.write_bytes(content)
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def replace_if_unchanged(path: Path, before: bytes, after: bytes) -> None:
    """Write `after` to a file. Raise a ValueError if it is read-only or differs from `before`."""
    if not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise ValueError("it is read-only")
    if path.read_bytes() != before:
        raise ValueError("it was edited meanwhile")
    if after != before:
        write_atomically(path.resolve(), after)


def _digest(path: Path) -> str | None:
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else None
