"""`search_notes`: ranked full-text search over a file or folder of notes."""

import contextlib
import os
import re
import threading
from pathlib import Path

from surefoot import Due, InputError, Run, Tool, ToolError, tool
from surefoot.apps.ask.passages import is_binary, note_files, read_passages
from surefoot.text.search import MAX_TERMS, Index, terms

MAX_FILES = 100_000
MAX_FILE_BYTES = 20_000_000
MAX_BYTES = 100_000_000
_MAX_PASSAGES = 5
_MAX_CHARACTERS = 1400
_ASKING = {"find", "need", "note", "notes", "say", "says", "search", "tell"}
_SHARE_OF_BEST = 0.5  # A passage that scores less than this is more likely to mislead than to help.


class Notes:
    """An index in memory, which follows the files as they change."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._root = Path(os.path.realpath(os.path.expanduser(path)))
        if not (os.path.isfile(self._root) or os.path.isdir(self._root)):
            raise InputError(f"There are no notes at {path}. Give a text file, or a folder of them.")
        if not os.access(self._root, os.R_OK):
            raise InputError(f"The notes at {path} cannot be read. Check their permissions.")
        if self._root.is_file() and is_binary(self._root):
            raise InputError(f"{path} is not a text file. Save it as plain text or Markdown.")
        self._lock = threading.Lock()
        self._indexed: dict[Path, tuple[int, int]] = {}
        self._rows: dict[Path, list[int]] = {}
        self.too_long: list[str] = []
        self._index = Index()
        self._shown: dict[int, str] = {}
        self._refresh()

    def search(self, query: str) -> list[str]:
        """The best passages, best first, each under its file and line."""
        wanted = [term for term in terms(query) if term not in _ASKING] or terms(query, common=True)
        with self._lock:
            self._refresh()
            scores = self._index.search(wanted, _MAX_PASSAGES) or self._index.search(
                [term for term in wanted if len(term) > 4], _MAX_PASSAGES, prefixes=True
            )
            rows = [(self._shown[key], score) for key, score in scores.items()]
        found: list[str] = []
        for shown, score in rows:
            if found and (
                score < rows[0][1] * _SHARE_OF_BEST or len("".join(found) + shown) > _MAX_CHARACTERS
            ):
                break
            found.append(shown)
        return found

    def missing_names(self, query: str) -> list[str]:
        """The names in a query that no note holds. Passages that match the rest are about something else."""
        names = [word for word in re.findall(r"\b[^\W\d_]{3,}\b", query)[1:MAX_TERMS] if word.istitle()]
        with self._lock:
            wanted = {name: [term for term in terms(name) if term not in _ASKING] for name in names}
            return [name for name, own in wanted.items() if own and not self._index.search(own, 1)]

    def _refresh(self) -> None:
        files = self._survey()
        for path, stamp in self._indexed.items():
            if files.get(path) != stamp:
                self._index.remove(keys := self._rows.pop(path, []))
                for key in keys:
                    del self._shown[key]
        for path, stamp in files.items():
            if self._indexed.get(path) != stamp:
                with contextlib.suppress(OSError):  # It has gone since the survey.
                    self._rows[path] = self._add(path)
        self._indexed = files

    def _survey(self) -> dict[Path, tuple[int, int]]:
        """The size and age of each text file."""
        files: dict[Path, tuple[int, int]] = {}
        total, self.too_long = 0, []
        for count, path in enumerate(note_files(self._root), 1):
            with contextlib.suppress(OSError):  # One unreadable file should not hide the others.
                status = path.stat()
                stamp = (status.st_size, status.st_mtime_ns)
                is_text = self._indexed.get(path) == stamp or not is_binary(path)
                if is_text and status.st_size > MAX_FILE_BYTES:
                    self.too_long.append(self._name(path))
                elif is_text:
                    files[path] = stamp
                    total += status.st_size
            if count > MAX_FILES or total > MAX_BYTES:
                raise InputError(
                    f"{self._root} holds more than {MAX_FILES:,} files or {MAX_BYTES // 10**6} MB of text, "
                    "which is too much to search. Give the folder that has just the notes."
                )
        return files

    def _name(self, path: Path) -> str:
        relative = path.name if path == self._root else path.relative_to(self._root).as_posix()
        return os.fsencode(relative).decode(errors="replace")

    def _add(self, path: Path) -> list[int]:
        name = self._name(path)
        rows = {}
        for passage in read_passages(path):
            unseen = [title for title in passage.headings if f"# {title}" not in passage.text]
            context = f" ({' > '.join(unseen)})" if unseen else ""
            shown = f"{name}:{passage.line}{context}\n{passage.text}"
            rows[self._index.add(" ".join([name, *passage.headings]), passage.text)] = shown
        rows = rows or {self._index.add(name, ""): f"{name}:1\n(This note is empty.)"}
        self._shown |= rows
        return list(rows)


def notes_tool(path: str | os.PathLike[str]) -> Tool:
    """`search_notes` over a file or folder. Raises `InputError` if there is nothing to search."""
    notes = Notes(path)

    def look_before_answering(run: Run) -> Due | None:
        """A small model may answer from memory, or give up after one poor query."""
        calls = run.turn_calls
        if any(call.outcome == "ok" and call.name != "calculate" for call in calls):
            return None
        if any(call.arguments == {"query": run.messages[-1]} for call in calls) or not notes.search(
            run.messages[-1]
        ):
            return None
        return Due("Search the notes.", {"query": run.messages[-1]}, guided_only=True)

    @tool(effect="read", due=look_before_answering)
    def search_notes(query: str) -> str:
        """Search the user's notes.

        Args:
            query: Words to look for.
        """
        found = notes.search(query)
        skipped = [f"{name} is too big to search." for name in notes.too_long[:3]]
        if not found:
            miss = "No notes match. Try other words, or say that the notes do not have it."
            raise ToolError("\n".join([miss, *skipped]))
        if missing := notes.missing_names(query):
            found.append(f"No note mentions {' or '.join(missing)}.")
        return "\n\n".join(found + skipped)

    return search_notes
