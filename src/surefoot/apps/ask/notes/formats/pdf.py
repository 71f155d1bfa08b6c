"""PDF. A process of its own reads them, so that one which hangs or fills the memory costs only itself."""

import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from surefoot.apps.ask.notes.formats.document import Document, Unreadable, lines_of

MAX_SECONDS = 30


class PdfWorker:
    """It starts with the first file, and ends on `close`."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None

    def read(self, path: Path) -> Document:
        command = [sys.executable, "-P", str(Path(__file__).with_name("pdf_worker.py"))]
        process = self._process = self._process or subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        assert process.stdin and process.stdout
        watchdog = threading.Timer(MAX_SECONDS, process.kill)
        watchdog.start()
        try:
            print(json.dumps(str(path)), file=process.stdin, flush=True)
            pages = json.loads(process.stdout.readline())
        except (OSError, ValueError):
            self.close()
            raise Unreadable("takes too much time or memory to read") from None
        finally:
            watchdog.cancel()
        if isinstance(pages, str):
            raise Unreadable(pages)
        scans = pages.count(None)
        if not any(pages):
            raise Unreadable("has no text, and may be a scan")
        gap = f"has {scans} of its {len(pages)} pages as pictures, which are not searched" if scans else ""
        return Document({number: lines_of(text) for number, text in enumerate(pages, 1) if text}, gap=gap)

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()
