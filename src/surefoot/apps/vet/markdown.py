"""Verdicts as Markdown, for a pull request."""

import re
from urllib.parse import quote

from surefoot.apps.vet.assessment import HEADINGS, Assessment, chart_of, row_of

_BAR_WIDTH = 40


def as_markdown(assessments: list[Assessment], explanations: dict[str, str]) -> str:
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
        sections.insert(0, "\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join(sections)


def _section(assessment: Assessment, explanation: str) -> str:
    facts = [f"- **{each['topic']}:** {_link(each['text'], each['url'])}" for each in assessment["evidence"]]
    facts += [f"- **Flag:** {_text(flag)}" for flag in assessment["flags"]]
    facts += [f"- **Unknown ({source}):** {_text(why)}" for source, why in assessment["unknown"].items()]
    chart = [f"{month} {count:>5} {bar}".rstrip() for month, count, bar in chart_of(assessment, _BAR_WIDTH)]
    blocks = [
        f"### {_link(assessment['name'], assessment['url'])}: {assessment['level']}",
        f"{_text(assessment['reason'])} As of {assessment['as_of']}; confidence: {assessment['confidence']}.",
        f"> {_text(explanation)}" if explanation else "",
        "\n".join(facts),
        "\n".join(["Commits by people, without merges:", "", "```text", *chart, "```"]) if chart else "",
    ]
    return "\n\n".join(filter(None, blocks))


def _link(text: str, url: str) -> str:
    if not url.startswith(("https://", "http://")):
        return _text(text)
    return f"[{_text(text)}]({quote(url, safe=':/?=&%#@+')})"


def _text(text: str) -> str:
    """Someone else's words, which must not become markup or notify anyone."""
    escaped = re.sub(r"[\\`*_\[\]<>|#~&$]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"(?<!\w)@(?=\w)", "@&#8203;", escaped)
