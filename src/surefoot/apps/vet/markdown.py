"""Verdicts as Markdown, for a pull request."""

import re
from collections.abc import Sequence
from itertools import accumulate
from urllib.parse import quote

from surefoot.apps.vet.assessment import HEADINGS, Assessment, chart_of, label_of, row_of
from surefoot.apps.vet.gate.report import TABLE_ROWS, Report, origin_of

_BAR_WIDTH = 40
_MAX_BYTES = 60_000  # A comment on GitHub holds 65,536 characters.


def report_as_markdown(report: Report, explanations: dict[str, str]) -> str:
    """The outcome first. What does not fit in a comment is counted."""
    head = [f"### {_text(report.outcome())}", ""]
    head += (f"- **{topic}:** {_text(words)}" for topic, words in report.totals())
    rows = [
        _row(
            "**Fails**" if finding["fails"] else "Excepted" if finding["exception"] else "Warning",
            _text(label_of(each)),
            f"{_text(finding['text'])} {_text(finding['exception'])} {_link('Evidence', finding['url'], '')}",
            _text(origin_of(each)),
        )
        for each in report.with_findings()
        for finding in each["findings"]
    ]
    table = (
        ["", _row("Result", "Package", "Finding", "Brought in"), _row(*["---"] * 4), *rows] if rows else []
    )
    notes = [f"- {_text(note)}" for note in (*report.notes, *report.remarks())]
    lines = [*head, *table, *([""] if notes else []), *notes]
    sizes = accumulate(len(line.encode(errors="replace")) + 1 for line in lines)
    kept = [line for line, size in zip(lines, sizes, strict=True) if size <= _MAX_BYTES]
    if len(kept) < len(lines):
        kept += [
            "",
            f"{len(lines) - len(kept):,} more lines do not fit. `--json` and `--sarif` have them all.",
        ]
    summary = "\n".join(kept)
    few = len(report.reviews) <= TABLE_ROWS
    details = as_markdown(
        [each for each in report.reviews if few or each["target"] in explanations], explanations
    )
    whole = f"{summary}\n\n<details><summary>Evidence</summary>\n\n{details}\n\n</details>"
    return whole if details and len(whole.encode(errors="replace")) <= _MAX_BYTES else summary


def as_markdown(assessments: Sequence[Assessment], explanations: dict[str, str]) -> str:
    """`explanations` are the model's, by target."""
    sections = [
        _section(assessment, explanations.get(assessment["target"], "")) for assessment in assessments
    ]
    if len(assessments) > 1:
        rows = [
            HEADINGS,
            ("---",) * len(HEADINGS),
            *(tuple(map(_text, row_of(assessment))) for assessment in assessments),
        ]
        sections.insert(0, "\n".join(_row(*row) for row in rows))
    return "\n\n".join(sections)


def _section(assessment: Assessment, explanation: str) -> str:
    facts = [f"- **{each['topic']}:** {_link(each['text'], each['url'])}" for each in assessment["evidence"]]
    facts += [f"- **Flag:** {_text(flag)}" for flag in assessment["flags"]]
    facts += [f"- **Unknown ({source}):** {_text(why)}" for source, why in assessment["unknown"].items()]
    chart = [f"{month} {count:>5} {bar}".rstrip() for month, count, bar in chart_of(assessment, _BAR_WIDTH)]
    blocks = [
        f"### {_link(assessment['name'], assessment['url'])}: {assessment['level']}",
        f"{_text(assessment['reason'])} As of {assessment['as_of']}; confidence: {assessment['confidence']}.",
        f"> {_text(explanation)}" if explanation not in ("", assessment["reason"]) else "",
        "\n".join(facts),
        "\n".join(["Commits by people, without merges:", "", "```text", *chart, "```"]) if chart else "",
    ]
    return "\n\n".join(filter(None, blocks))


def _row(*cells: str) -> str:
    return f"| {' | '.join(cell.strip() for cell in cells)} |"


def _link(text: str, url: str, otherwise: str | None = None) -> str:
    if not url.startswith(("https://", "http://")):
        return _text(text if otherwise is None else otherwise)
    return f"[{_text(text)}]({quote(url, safe=':/?=&%#@+', errors='replace')})"


def _text(text: str) -> str:
    """Someone else's words, which must not become markup or a link, or notify anyone."""
    escaped = re.sub(r"[\\`*_\[\]<>|#~&$]|^[/+=-]", r"\\\g<0>", " ".join(text.split()))
    # A forge finds addresses, mentions and references in the text after it has undone the escapes.
    return re.sub(r"(?i)@(?=\S)|:(?=//)|www(?=\.)|[#!](?=\d)|GH(?=-\d)", r"\g<0>&#8203;", escaped)
