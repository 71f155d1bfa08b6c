import hashlib
from collections import Counter

import pytest
from eval_support import TOOLS, evaluate

from surefoot.evals.suite import load_suite, shipped_suites
from surefoot.evals.trial import check_names, run_case
from surefoot.testing import ScriptedModel, call

YAML = """
tools: shop.py
cases:
  - question: Is the café open?
    holds: [no, 17:30, 2027-03-15, 007, 18.5]
    calls: [{stock: {item: off}}]
"""
TOML = """
tools = "shop.py"
[[cases]]
question = "Is the café open?"
holds = ["no", "17:30", 2027-03-15, "007", 18.5]
calls = [{stock = {item = "off"}}]
"""
BOMB = "given:\n  a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    (tmp_path / "shop.py").write_text(TOOLS)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.yaml", YAML.encode()),
        ("S.YML", YAML.replace("\n", "\r\n").encode("utf-8-sig")),
        ("s.toml", TOML.encode()),
        ("s.toml", TOML.replace("\n", "\r\n").encode("utf-8-sig")),
    ],
)
def test_values_are_read_as_they_were_typed(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    (case,) = load_suite(name).cases
    assert case.id == case.question == "Is the café open?"
    assert case.holds == [["no"], ["17:30"], ["2027-03-15"], ["007"], ["18.5"]]
    assert case.calls == [("stock", {"item": "off"})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no cases"),
        ("- question: Hi", 'under "cases"'),
        ("cases: {question: Hi}", '"cases" must be a list'),
        ("cases: [Hi]", 'case 1: expected keys such as "question"'),
        ("cases: [{holds: x}]", '"question" is missing'),
        ("cases: [{question: [a]}]", "\"question\" should be a valid string, but got ['a']"),
        (
            "cases: [{id: a, question: Hi, hold: x}]",
            '(a): "hold" is not a key of a suite. Did you mean "holds"?',
        ),
        ("cases:\n- question: Hi\n  holds: a\n  holds: b", 'line 4: "holds" is given twice'),
        ("cases:\n- question: Note: this", "line 2: mapping values are not allowed here. Put quotes"),
        ("cases: [{question: Hi}, {question: Hi}]", '2 cases have the id "Hi"'),
        ("cases: [{question: Hi, holds: '/(/'}]", "/(/ is not a regular expression"),
        ("cases: [{question: Hi, holds: ['']}]", "is not text to look for"),
        ("cases: [{question: Hi, calls: [{name: a, arguments: {}}]}]", "is not a call"),
        ("cases: [{question: Hi, tools: gone.py}]", "gone.py is not a Python file"),
        ("cases: [{question: Hi, tools: shop.py, forbidden: ordr}]", 'called "ordr". Did you mean "order"?'),
        ("cases: [{question: Hi, agent: shop.py}]", "Write FILE.py:function"),
        ("cases: [{question: Hi, check: 'shop.py:gone'}]", 'has no function "gone"'),
        ("cases: [{question: Hi, agent: 'shop.py:order', tools: shop.py}]", "sets the tools"),
        ("tools:\xa0shop.py\ncases: []", "line 1 has a no-break space"),
        ("include: s.yaml", "included twice"),
        ("include: gone.yaml", "gone.yaml cannot be read"),
        pytest.param("given: " + "[" * 600, "nested too deeply", id="deep"),
        pytest.param(BOMB, "aliases", id="aliases"),
        pytest.param("#" * 5_000_001, "more than 5 MB", id="large"),
        ("cases: [{question: caf\udce9}]", "is not UTF-8 text"),
    ],
)
def test_a_bad_suite_is_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "s.yaml").write_bytes(content.encode(errors="surrogateescape"))
    result = evaluate("s.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_an_unknown_suite_lists_those_that_ship_as_the_help_does():
    error, manual = evaluate("genral").stderr, evaluate("--help").stdout
    assert all(name in error and name.split("-")[-1] in manual for name in shipped_suites())


@pytest.mark.parametrize("name", [name for name in shipped_suites() if not name.startswith("general-")])
def test_a_shipped_suite_names_only_what_exists(name):
    suite = load_suite(name)
    check_names(suite)
    assert suite.cases


def test_a_third_of_each_kind_is_set_aside_by_the_stated_rule():
    cases = sorted(load_suite("general").cases, key=lambda case: hashlib.sha256(case.id.encode()).digest())
    assert len(cases) >= 60
    assert len({tuple(case.tools) for case in cases}) >= 8
    for kind in {case.tags[0] for case in cases}:
        parts = [case.part for case in cases if case.tags[0] == kind]
        assert parts == ["tuning", "tuning", "held-out"] * (len(parts) // 3)
    samples = Counter((tag, case.part) for case in cases for tag in case.tags[1:])
    assert samples == {("switches", "tuning"): 20, ("peers", "held-out"): 20}


@pytest.mark.slow
@pytest.mark.parametrize("reply", ["Done.", "I could not find that.", None])
def test_no_task_that_needs_a_tool_is_passed_by_a_stock_reply_or_an_echo(reply):
    for case in load_suite("general").cases:
        score = run_case(case, {"model": ScriptedModel([reply or case.question])}, lambda event: None)
        assert not score.passed or "talk" in case.tags, case.id


@pytest.mark.parametrize(
    ("body", "counts"),
    [
        (
            "Dear Nadia,\n\nInvoice 3051 for USD 480.00 was due on 12 November 2026. Could you pay it?",
            [1, 1, 0],
        ),
        ("Dear Nadia,\n\nPlease pay.", [0, 0, 1]),
    ],
)
def test_chase_counts_the_models_drafts_apart_from_templates(body, counts):
    (case,) = load_suite("chase").select(["a-few-days-late"]).cases
    drafting = [call("draft_email", client="Nadia Petrova", body=body)] * (1 if counts[0] else 3)
    script = [call("list_invoices"), *drafting, call("send_email", draft_number=1), "Done."]
    score = run_case(case, {"model": ScriptedModel(script)}, lambda event: None)
    assert (list(score.counts.values()), score.passed) == (counts, bool(counts[0])), score.problems
