"""The four tools. Their results are short sentences, with every figure ready to quote."""

import re
from functools import partial
from typing import Any

from surefoot import Call, Context, Due, Run, Tool, ToolError
from surefoot.apps.vet import docs
from surefoot.apps.vet.assessment import (
    Assessment,
    Evidence,
    assessment_of,
    commit_evidence,
    issue_evidence,
    release_evidence,
)
from surefoot.apps.vet.claims import contradiction
from surefoot.apps.vet.facts import Facts, Unavailable
from surefoot.apps.vet.rubric import Level, Verdict
from surefoot.apps.vet.scope import Scope
from surefoot.apps.vet.targets import Target

# A small model leans on what it read last, so the tool that gives the verdict comes last.
REQUIRED = ("open_issues", "latest_release", "recent_commits")

_DESCRIPTIONS = {
    "recent_commits": "Get a repository's commit activity, and the verdict on how well it is maintained.",
    "open_issues": "Get the number of open issues, and how often and how fast maintainers reply to them.",
    "latest_release": "Get the last release or tag: its version number and when it came out.",
    "project_docs": "Search the README, changelog and docs. Use it for any other question: what it "
    "supports or requires, installation, usage, licence, what changed, contributing, security.",
}
# The words of a question that needs each tool.
_SUBJECTS = {
    "recent_commits": r"\b(?:commit|maintained|abandoned|activ|contributors)",
    "open_issues": r"\b(?:issues|bugs|respon[ds]|repl[yi])",
    "latest_release": r"\b(?:release|tag(?:s|ged)?\b|(?:latest|newest|current|last) version)",
    "project_docs": r"\b(?:chang|new in|support|requir|install|licen[cs]|secur|vulnerab|contribut(?:e|ing))",
}
_QUERY = {"type": "string", "description": "The subject to look for, in a few words."}
_STATE = "verdict:"
_PASSAGES = 3
_TIMEOUT_SECONDS = 330  # A first clone can take as long as git is given.


class VetTools:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def tools(self) -> list[Tool]:
        repo = self._scope.parameter()
        shared = {"repo": repo} if repo else {}
        return [
            *(self._tool(name, shared) for name in REQUIRED),
            self._tool("project_docs", {**shared, "query": _QUERY}),
        ]

    def _tool(self, name: str, properties: dict[str, Any]) -> Tool:
        schema = {"properties": properties, "required": list(properties), "additionalProperties": False}
        function, due = getattr(self, name), partial(self._due, name)
        return Tool(
            name, _DESCRIPTIONS[name], schema, function, effect="read", timeout=_TIMEOUT_SECONDS, due=due
        )

    def recent_commits(self, context: Context, repo: str | None = None) -> str:
        verdict = self._verdict(context, repo)
        facts = verdict.facts
        found = _sentences(commit_evidence(facts), facts, "commits", "older commits")
        return " ".join(
            [found, *facts.flags, f'The verdict on {facts.name} is "{verdict.level}".', verdict.reason]
        )

    def open_issues(self, context: Context, repo: str | None = None) -> str:
        facts = self._verdict(context, repo).facts
        return _sentences(issue_evidence(facts), facts, "issues")

    def latest_release(self, context: Context, repo: str | None = None) -> str:
        facts = self._verdict(context, repo).facts
        return _sentences(release_evidence(facts), facts, "releases")

    def project_docs(self, context: Context, query: str, repo: str | None = None) -> str:
        target = self._scope.resolve(repo, context.messages)
        if not docs.subject_of(query, target.text):  # A small model may pass only the project's name.
            query = context.messages[-1]
        try:
            documents = self._scope.vetter(context.messages).documents(target, query)
        except Unavailable as error:
            raise ToolError(str(error)) from error
        passages = docs.search(documents, query, _PASSAGES, name=target.text)
        if not passages:
            searched = ", ".join(document.path for document in documents[:6]) or "none was found"
            raise ToolError(f'The project\'s documents ({searched}) say nothing about "{query}".')
        return "\n".join(map(_quoted, passages))

    def _verdict(self, context: Context, repo: str | None) -> Verdict:
        target = self._scope.resolve(repo, context.messages)
        verdict = self._scope.vetter(context.messages).verdict(target)
        context.state[_STATE + target.text] = assessment_of(verdict)
        if verdict.level is Level.CANNOT_ASSESS:
            raise ToolError(verdict.reason)
        return verdict

    def _due(self, name: str, run: Run) -> Due | None:
        scope, question = self._scope, run.messages[-1]
        judging = scope.wants_verdict(run.messages)
        for target in scope.in_question(run.messages):
            calls = [call for call in run.turn_calls if self._about(call, run) == target]
            # After a miss on the repository, the other tools would only say the same.
            if any(call.name == name or (call.outcome == "miss" and call.name in REQUIRED) for call in calls):
                continue
            prompt = f"Call {name} for {target.text} before you answer."
            arguments = {"repo": target.text} if scope.parameter() else {}
            if judging and name in REQUIRED:
                return Due(prompt, arguments, now=True, waivable=scope.guesses)
            # A small model makes its own choice first. Left without the right result, it would invent one.
            if not judging and name in self._needed(run):
                return Due(
                    prompt, arguments | ({} if name in REQUIRED else {"query": question}), guided_only=True
                )
        return None

    def _needed(self, run: Run) -> list[str]:
        named = [
            name for name, words in _SUBJECTS.items() if re.search(words, run.messages[-1], re.IGNORECASE)
        ]
        is_sure = not self._scope.guesses and len(run.messages) == 1
        return named or (["project_docs"] if is_sure else [])

    def _about(self, call: Call, run: Run) -> Target | None:
        if call.name not in _DESCRIPTIONS or call.outcome == "invalid":
            return None
        try:
            return self._scope.resolve(call.arguments.get("repo"), run.messages)
        except ToolError:
            return None


def _quoted(passage: docs.Passage) -> str:
    heading = f"{passage.heading}: " if passage.heading else ""
    return f'{heading}"{passage.text}" ({passage.document.path}:{passage.line})'


def _sentences(evidence: list[Evidence], facts: Facts, *sources: str) -> str:
    known = [f"{each['topic']}: {each['text']}." for each in evidence]
    unknown = [
        f"The {source} are unknown. {facts.unknown[source]}" for source in sources if source in facts.unknown
    ]
    return " ".join(known + unknown) or f"The {sources[0]} are unknown."


def assessments_of(run: Run) -> list[Assessment]:
    """The verdicts that the run's tools have given."""
    return [value for key, value in run.state.items() if key.startswith(_STATE)]


def check_levels(answer: str, run: Run) -> str | None:
    """For `check_answer`: an answer may not contradict a level that the tools computed."""
    assessments = assessments_of(run) if any(call.name in REQUIRED for call in run.turn_calls) else []
    if any(answer == each["reason"] for each in assessments):  # It may quote a README's words of a fork.
        return None
    words = assessments and contradiction(
        answer, run.messages[-1], [Level(assessment["level"]) for assessment in assessments]
    )
    if not words:
        return None
    verdicts = " ".join(
        f'The verdict on {each["name"]} is "{each["level"]}". {each["reason"]}' for each in assessments
    )
    return f'{verdicts} Your answer says "{words}", which contradicts that. Write it again to agree.'
