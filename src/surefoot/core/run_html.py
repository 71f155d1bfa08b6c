"""A run as HTML, for Jupyter. Colours are left to the theme, but for two that suit light and dark."""

import html
import json
from collections.abc import Mapping
from typing import Any

_GREEN = "color:#2a9d4a"
_AMBER = "color:#c77700"
_DIM = "opacity:.7"
_AS_WRITTEN = "white-space:pre-wrap;overflow-wrap:anywhere"
_SHOWN_CHARACTERS = 2000


def render_html(run: Mapping[str, Any]) -> str:
    """The question, checklist, calls and answer, of `Run.to_dict()`, with every text escaped."""
    unfounded = [figure for figure in run["unsupported"] if figure not in run["assumed"]]
    tokens = sum(run["usage"].values())
    cost = "cost unknown" if run["cost_usd"] is None else f"${run['cost_usd']:.4f}"
    footer = [run["id"], run["status"], f"step {run['steps']}", f"{tokens:,} tokens", cost]
    parts = [
        _text("p", run["messages"][-1] if run["messages"] else run["question"], "font-weight:bold"),
        _checklist(run["state"].get("checklist")),
        *map(_call, run["calls"]),
        _text("p", run["answer"]),
        _text("p", run["assumed"] and f"Rests on an assumption: {', '.join(run['assumed'])}", _AMBER),
        _text("p", unfounded and f"Not found in any source: {', '.join(unfounded)}", _AMBER),
        _text("p", run["reason"], _AMBER),
        _text("small", " · ".join(footer), _DIM),
    ]
    # The classes keep MathJax from reading the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _text(tag: str, text: object, style: str = "") -> str:
    return f'<{tag} style="{_AS_WRITTEN};{style}">{html.escape(str(text))}</{tag}>' if text else ""


def _checklist(items: Any) -> str:
    # A user's own tool may keep something else under this key.
    rows = [_item(item) for item in items if isinstance(item, Mapping)] if isinstance(items, list) else []
    return f"<ol>{''.join(rows)}</ol>" if rows else ""


def _item(item: Mapping[str, Any]) -> str:
    tag, style = ("s", _GREEN) if item.get("done") else ("span", "")
    return f"<li>{_text(tag, item.get('description'), style)}{_text('div', item.get('notes'), _DIM)}</li>"


def _call(call: Mapping[str, Any]) -> str:
    arguments = ", ".join(f"{k}={json.dumps(v, ensure_ascii=False)}" for k, v in call["arguments"].items())
    summary = [
        _text("code", _shorten(f"{call['name']}({arguments})")),
        _text("span", call["outcome"], _GREEN if call["outcome"] == "ok" else _AMBER),
        _text("span", f"{call['seconds']:.2f} s", _DIM),
    ]
    body = _text("pre", _shorten(call["result"] or call["preview"] or ""))
    return f"<details><summary>{' '.join(summary)}</summary>{body}</details>"


def _shorten(text: str) -> str:
    extra = len(text) - _SHOWN_CHARACTERS
    return f"{text[:_SHOWN_CHARACTERS]}… ({extra:,} more characters)" if extra > 0 else text
