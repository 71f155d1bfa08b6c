"""Which files are notes, and what each is called."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from surefoot import InputError

MAX_FILES = 100_000


class File(NamedTuple):
    """`stamp` changes when the file does."""

    path: str
    stamp: str


def roots_of(paths: Sequence[str | os.PathLike[str]]) -> list[Path]:
    """The paths, less those that lie within another."""
    roots = {Path(os.path.realpath(os.path.expanduser(path))): path for path in paths}
    for root, path in roots.items():
        if not (os.path.isfile(root) or os.path.isdir(root)):
            raise InputError(f"There are no notes at {path}. Give a file, or a folder of them.")
        if not os.access(root, os.R_OK):
            raise InputError(f"The notes at {path} cannot be read. Check their permissions.")
    return sorted(root for root in roots if not any(_holds(other, root) for other in roots if other != root))


def survey(roots: Sequence[Path]) -> tuple[dict[str, File], dict[str, str]]:
    """The files by name, and what is wrong with each folder or link that is left out."""
    files: dict[str, File] = {}
    faults: dict[str, str] = {}
    for root, label in zip(roots, _labels(roots), strict=True):
        if root.is_file():
            files[_printable(label)] = File(str(root), _stamp(root.stat()))
            continue
        for name, file in _walk(root, str(root), f"{label}/" * (len(roots) > 1), faults):
            files[_printable(name)] = file
            if len(files) > MAX_FILES:
                raise InputError(
                    f"{root} holds more than {MAX_FILES:,} files, which is too many to search. "
                    "Give the folder that has just the notes."
                )
    return files, faults


def _labels(roots: Sequence[Path]) -> list[str]:
    """As little of the end of each path as tells them apart."""
    depth = 1
    while len({root.parts[-depth:] for root in roots}) < len(roots):
        depth += 1
    return [Path(*root.parts[-depth:]).as_posix() for root in roots]


def _walk(root: Path, start: str, prefix: str, faults: dict[str, str]) -> Iterator[tuple[str, File]]:
    """Every regular file that is not hidden, and not a link to somewhere hidden or outside."""
    folders = [(start, prefix)]
    while folders:
        folder, prefix = folders.pop()
        try:
            entries = [entry for entry in os.scandir(folder) if not entry.name.startswith((".", "~$"))]
        except OSError as error:
            faults[_printable(prefix or "./")] = f"cannot be listed ({error.strerror})"
            continue
        for entry in entries:
            with suppress(OSError):  # It has just gone.
                if entry.is_symlink() and (fault := _fault_of_link(root, entry.path)):
                    faults[_printable(prefix + entry.name)] = fault
                elif entry.is_dir():
                    folders.append((entry.path, f"{prefix}{entry.name}/"))
                elif entry.is_file():
                    yield prefix + entry.name, File(entry.path, _stamp(entry.stat()))


def _fault_of_link(root: Path, link: str) -> str:
    if not _holds(root, Path(os.path.realpath(link))):
        return "is a link that leads outside the notes, and is not followed"
    if os.path.isdir(link):
        return "is a link to a folder, and is not followed"
    return "" if os.path.exists(link) else "is a link that leads nowhere"


def _holds(root: Path, path: Path) -> bool:
    return path.is_relative_to(root) and not any(p.startswith(".") for p in path.relative_to(root).parts)


def _stamp(status: os.stat_result) -> str:
    # The time of the last change catches an edit that keeps the size and puts the other time back.
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _printable(name: str) -> str:
    return name if name.isprintable() else " ".join(os.fsencode(name).decode(errors="replace").splitlines())
