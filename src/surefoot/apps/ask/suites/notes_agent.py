"""`ask --notes` on an invented folder, which is written out from a YAML file of its texts."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import yaml

from surefoot import Agent, Run
from surefoot.apps.ask.agent import ask_options
from surefoot.text.cache import cache_folder, digest
from surefoot.text.phrases import PHRASES

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def tuning(**options: Any) -> Agent:
    return Agent(**ask_options(written_out("notes_tuning_files.yml")), **options)


def held_out(**options: Any) -> Agent:
    return Agent(**ask_options(written_out("notes_held_out_files.yml")), **options)


def on_folder(given: dict[str, Any], **options: Any) -> Agent:
    return Agent(**ask_options(given["folder"]), **options)


def check(run: Run, given: dict[str, Any]) -> str | None:
    """An answer needs a source. A line that is only shown as the nearest is no answer."""
    if not given["sources"]:
        return None if _declines(run) else "it answered, though no note does"
    return (
        "it said that the notes don't say" if _declines(run) else None if run.sources else "it has no source"
    )


def counts(run: Run, given: dict[str, Any]) -> dict[str, bool]:
    has_doubt = any(phrases.doubt in (run.answer or "") for phrases in PHRASES.values())
    return {"Said that the notes don't say": _declines(run), "Answered with a doubt": has_doubt}


def _declines(run: Run) -> bool:
    return any((run.answer or "").startswith(phrases.silent) for phrases in PHRASES.values())


def written_out(name: str) -> Path:
    """The folder stays in the cache, so that it is indexed once."""
    source = (Path(__file__).parent / name).read_text("utf-8")
    folder = cache_folder() / "suites" / digest(source)
    for file, text in yaml.safe_load(source).items():
        if not (path := folder / file).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes({".pdf": as_pdf, ".docx": as_docx}.get(path.suffix, str.encode)(text))
    return folder


def as_pdf(text: str) -> bytes:
    """A line of three dashes starts a page."""
    pages = text.split("\n---\n")
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        lines = " ".join(f"<{line.encode('cp1252').hex()}> Tj T*" for line in page.splitlines())
        stream = f"BT /F 10 Tf 13 TL 50 800 Td {lines} ET"
        objects += [
            "<< /Type /Page /Parent 2 0 R /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = io.StringIO(), ["0000000000 65535 f \n"]
    body.write("%PDF-1.4\n")
    for number, content in enumerate(objects, 1):
        table.append(f"{body.tell():010} 00000 n \n")
        body.write(f"{number} 0 obj\n{content}\nendobj\n")
    trailer = f"trailer\n<< /Size {len(table)} /Root 1 0 R >>\nstartxref\n{body.tell()}\n%%EOF\n"
    return f"{body.getvalue()}xref\n0 {len(table)}\n{''.join(table)}{trailer}".encode()


def as_docx(text: str) -> bytes:
    """Each line is a paragraph, a heading or, with bars, a table's row."""

    def paragraph(line: str) -> str:
        marks, words = re.split(r"(?<=#) |^(?!#+ )", line, maxsplit=1)
        style = f'<w:pPr><w:pStyle w:val="Heading{len(marks)}"/></w:pPr>' * bool(marks)
        return f"<w:p>{style}<w:r><w:t>{escape(words)}</w:t></w:r></w:p>"

    def row(line: str) -> str:
        cells = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in line.split(" | "))
        return f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"

    body = "".join((row if " | " in line else paragraph)(line) for line in text.splitlines())
    body = body.replace("</w:tbl><w:tbl>", "")
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{_WORD}"><w:body>{body}</w:body></w:document>'
        )
    return packed.getvalue()
