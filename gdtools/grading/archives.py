"""Extract zip files, rejecting those that are too large or have paths outside the target folder."""

import os
import time
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath


@dataclass(frozen=True)
class Limits:
    files: int
    mebibytes: int


CLASS_LIMITS, STUDENT_LIMITS = Limits(100_000, 4096), Limits(20_000, 500)
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def list_files(archive: Path) -> list[str]:
    """Return the names of the files in a zip, or an empty list if it cannot be read."""
    try:
        with zipfile.ZipFile(archive) as opened:
            return [_decoded_name(entry) for entry in opened.infolist() if not entry.is_dir()]
    except _READ_ERRORS:
        return []


def unpack(archive: Path, folder: Path, limits: Limits) -> None:
    """Validate all the entries, and then extract them with their modification times."""
    try:
        with zipfile.ZipFile(archive) as opened:
            entries = opened.infolist()
            _refuse_unsafe(archive, entries, limits)
            for entry in entries:  # zipfile never extracts more than an entry's declared size
                entry.filename = _decoded_name(entry)
                modified = time.mktime((*entry.date_time, 0, 0, -1))
                os.utime(opened.extract(entry, folder), (modified, modified))
    except _READ_ERRORS as error:
        raise ValueError(f"{archive.name} is damaged, has a password, or is no zip") from error


def _refuse_unsafe(archive: Path, entries: list[zipfile.ZipInfo], limits: Limits) -> None:
    if len(entries) > limits.files:
        raise ValueError(f"{archive.name} holds more than the limit of {limits.files:,} files")
    if sum(entry.file_size for entry in entries) > limits.mebibytes * 2**20:
        raise ValueError(f"{archive.name} unpacks to more than the limit of {limits.mebibytes} MiB")
    for entry in entries:
        path = PureWindowsPath(entry.filename)  # it parses drives and both kinds of slash
        if path.anchor or ".." in path.parts:
            raise ValueError(f"{archive.name} names a path outside its folder: {entry.filename}")


def _decoded_name(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name with forward slashes, decoded as UTF-8 where possible.

    Canvas and macOS write UTF-8 without setting the flag. Old Windows tools write backslashes.
    """
    name = entry.filename.replace("\\", "/")
    try:
        return name if entry.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name
