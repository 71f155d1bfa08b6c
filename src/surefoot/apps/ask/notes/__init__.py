"""`search_notes`: passages from a person's own files, found by word, by meaning and by date."""

import os
from collections.abc import Sequence

from surefoot import Tool, ToolError, tool
from surefoot.apps.ask.notes.search import Notes

__all__ = ["Notes", "Paths", "notes_tool"]

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_NAMED = 3


def notes_tool(paths: Paths | Notes) -> Tool:
    """`search_notes` over files and folders. Raises `InputError` if there is nothing to search."""
    if not isinstance(paths, Notes):
        paths = Notes([paths] if isinstance(paths, str | os.PathLike) else paths)
    notes = paths

    @tool(effect="read", evidence="passages", timeout=600)
    def search_notes(query: str) -> str:
        """Search the user's notes. Answer only from what they say, and say so if they do not have it.

        Args:
            query: The question, or words to look for.
        """
        found = [str(passage) for passage in notes.search(query)]
        unread = [f"{name} {fault}." for name, fault in notes.unread.items()]
        unread[_NAMED:] = ["More files could not be read."] * (len(unread) > _NAMED)
        if not found:
            miss = "No notes match. Try other words, or say that the notes do not have it."
            raise ToolError("\n\n".join([miss, *unread]))
        if missing := notes.missing_names(query):
            found.append(f"No note mentions {' or '.join(missing)}.")
        return "\n\n".join(found + unread)

    return search_notes
