"""For each path on standard input, print the text of that PDF's pages, or what is wrong with it."""

import json
import sys
from contextlib import closing, suppress

import pypdfium2 as pdfium

MAX_PAGES = 3000
MAX_CHARACTERS = 20_000_000
MAX_MEMORY = 800_000_000


def pages_of(path: str) -> list[str | None] | str:
    """A page that is only a picture is None."""
    try:
        with pdfium.PdfDocument(path) as document:
            if len(document) > MAX_PAGES:
                return f"has more than {MAX_PAGES:,} pages"
            pages: list[str | None] = []
            size = 0
            for page in document:
                with closing(page):
                    # U+FFFE and U+0002 are where PDFium has joined a word that was split between lines.
                    text = page.get_textpage().get_text_range().translate({0xFFFE: None, 2: None}).rstrip()
                    pages.append(None if not text and next(page.get_objects(), None) else text)
                if (size := size + len(text)) > MAX_CHARACTERS:
                    return "is too big to search"
            return pages
    except (pdfium.PdfiumError, OSError) as error:
        return "has a password" if "password" in str(error) else "is damaged"


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # Not every system has this limit.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    for line in sys.stdin:
        print(json.dumps(pages_of(json.loads(line))), flush=True)
