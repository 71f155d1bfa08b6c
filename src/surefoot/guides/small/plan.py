"""The plan for one message: each of its tasks in turn."""

from dataclasses import replace

from surefoot.guides.small import arithmetic, drafting, message, orders, questions
from surefoot.guides.small.meaning import ON_TOPIC, STRONG, SURE
from surefoot.guides.small.query import Order, Query, query_of
from surefoot.guides.small.questions import Finding
from surefoot.guides.small.table import Table
from surefoot.guides.small.work import Stuck, Work
from surefoot.text.values import numbers_in

CHECKLIST = ("create_checklist", "mark_complete")
_UNCHANGED = "I only looked this up, and did not change anything."


def _is_sum(work: Work) -> bool:
    """Whether the message is a word problem, which `calculate` is there for."""
    if "calculate" not in work.tools or work.tools["calculate"] in work.offered:
        return False
    if (
        work.get("planned") is not False
        and not (work.offered or work.searches)
        and numbers_in(work.message)
        and "assume" in work.tools
    ):
        return True
    clauses = message.understand(work)
    if work.searches and len(numbers_in(work.message)) < 2 and not arithmetic.written_out(work.message):
        return False  # What it needs may be in the notes.
    if arithmetic.written_out(work.message) and not any(clause.of("thing") for clause in clauses):
        return True
    return any(
        clause.mood == "math" and (clause.certainty >= SURE or not (work.offered or work.searches))
        for clause in clauses
    )


def keeps_checklist(work: Work) -> bool:
    """Whether a checklist is due, and the plan's own steps can fill it. Otherwise the model writes one."""
    if work.get("planned") is None:
        is_due = CHECKLIST[0] in work.request.due and CHECKLIST[1] in work.tools
        work.keep("planned", is_due and bool(work.offered or work.searches or _is_sum(work)))
    return bool(work.get("planned"))


async def carry_through(work: Work) -> list[Finding]:
    if _is_sum(work):
        return await _attempt(work, None, None)
    if not work.searches or work.meaning.is_pleasantry(work.message):
        return await _with_tools(work)
    # Notes can be about anything, so they come second where a tool suits the message.
    is_order = work.offered and any(clause.mood == "order" for clause in message.understand(work))
    is_for_tools = is_order or any(
        work.meaning.suits(work.message, tool) >= ON_TOPIC for tool in work.offered
    )
    findings = await _with_tools(work) if is_for_tools else []
    if findings and (is_order or work.acted or not work.has_failed):
        return findings
    try:
        noted, is_sure = await _from_notes(work)
    except Stuck as stuck:
        work.note("failed", str(stuck))
        return [*findings, Finding(str(stuck))]
    if not is_sure and work.offered and not is_for_tools:
        findings = await _with_tools(work)
        if any(one.table for one in findings) and not work.has_failed:
            work.take_back("quoted")
            return findings
        findings = []
    if is_sure or not findings:
        work.take_back("failed")
    work.keep("unanswered", False)
    return noted if is_sure else findings + noted


async def _from_notes(work: Work) -> tuple[list[Finding], bool]:
    from surefoot.guides.small.notes.answering import answer

    work.keep("read notes", True)
    if not work.offered:
        arithmetic.open_checklist(work, ["Search the notes"])
    findings, is_sure = await answer(work)
    if not work.offered:
        arithmetic.tick(work, 1, findings[0].text)
    return findings, is_sure


async def _with_tools(work: Work) -> list[Finding]:
    clauses = message.understand(work)
    tasks, focus, findings = (
        message.tasks_of(clauses) if work.offered else [],
        message.recall(work),
        list[Finding](),
    )
    talk = [clause for clause in clauses if clause.mood in ("chat", "math")]
    # A remark may say what the talk is about: "She suggested 16:00 in Kolkata. What's that for me?"
    has_remark = any(clause.mood == "note" for clause in clauses)
    if not tasks and any(
        work.meaning.suits(work.message if has_remark else c.text, tool)
        >= (ON_TOPIC if c.certainty < SURE else STRONG - 0.1)
        or (c.mood == "math" and tool not in work.reads)
        for c in talk
        for tool in work.offered
    ):
        query = query_of(talk[0])
        tasks = [replace(query, text=work.message, hinted=True) if has_remark else query]
    arithmetic.open_checklist(work, [task.text for task in tasks] or [work.message])
    for at, task in enumerate(tasks):
        is_plain = isinstance(task, Query) and not (task.names or task.computes)
        if is_plain and findings and findings[-1].quotes_result:
            found = []  # "...and tell me the new date": the action's own result is quoted.
        else:
            found = await _attempt(work, task, focus)
        work.keep("unanswered", bool(work.get("unanswered") or not (found or work.acted or talk)))
        arithmetic.tick(work, at + 1, " ".join(one.text for one in found))
        findings += found
        focus = next((one.table for one in found if one.table), focus)
        if any(one.asks for one in found):
            work.keep("asked", True)
            findings += [Finding(f'Not done yet: "{later.text}"') for later in tasks[at + 1 :]]
            break
    # What was read as a question, but asks for nothing, may have been an order in slang.
    is_vague = any(isinstance(task, Query) and not (task.wants or task.computes) for task in tasks)
    can_act = any(work.meaning.acts(tool) for tool in work.offered) and not work.acted
    if findings and is_vague and can_act and "?" not in work.message:
        findings.append(Finding(_UNCHANGED))
    if not tasks:
        arithmetic.tick(work, 1, "No tool is needed.")
    message.remember(work, focus if findings else None)
    if not tasks and work.offered and not talk:
        findings.append(Finding("Noted. I did not take that as an order, so I have done nothing."))
    return findings


async def _attempt(work: Work, task: Order | Query | None, focus: Table | None) -> list[Finding]:
    try:
        if isinstance(task, Order):
            return await _order(work, task, focus)
        if task is None:
            return [await arithmetic.solve(work)]
        found = await _unread(work, task.text) or await questions.answer(work, task, focus)
        return found or await _as_order(work, task, focus)
    except Stuck as stuck:
        work.note("failed", str(stuck))
        return [Finding(f"{stuck} Here is what I found:\n\n{stuck.found}" if stuck.found else str(stuck))]


async def _as_order(work: Work, query: Query, focus: Table | None) -> list[Finding]:
    """What no read answers, and has no question mark, may be an order. A person settles that."""
    clauses = message.understand(work)
    suits = any(
        work.meaning.suits(query.text, tool) >= STRONG - 0.15
        for tool in work.offered
        if work.meaning.acts(tool)
    )
    if len(clauses) > 1 or "?" in work.message or not suits:
        return []
    done = await orders.carry_out(work, Order(replace(clauses[0], mood="order", certainty=0)), focus)
    return [done] if done else []


async def _order(work: Work, order: Order, focus: Table | None) -> list[Finding]:
    if done := await orders.carry_out(work, order, focus):
        return [done]
    undone = f'none of my tools does this: "{order.text}"'
    if orders.suits_a_read(work, order) and (
        found := await questions.answer(work, query_of(order.clause), focus)
    ):
        return [*found, Finding(_UNCHANGED)]
    return [Finding(f"I did not do anything, since {undone}")]


async def _unread(work: Work, text: str) -> list[Finding]:
    """With no encoder, the model alone says whether a message is an order."""
    drafts = [] if work.meaning.encoder else await drafting.draft(work, text, drafting.grammars(work.offered))
    if all(work.meaning.acts(work.tools[draft.name]) is False for draft in drafts):
        return []
    done = work.run(
        drafts, acting=True, doubt="Without the encoder, I cannot check that this is what you asked for."
    )
    return [Finding("\n".join(orders.account(call, work.tools[call.name], {}) for call in done))]
