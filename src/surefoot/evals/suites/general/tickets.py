"""A help desk's tickets."""

from typing import Any, Literal

from surefoot import ToolError, tool

_TICKETS: dict[int, dict[str, Any]] = {
    4812: {"title": "VPN drops every hour", "priority": "high", "assignee": "mchen", "status": "open"},
    4820: {"title": "Printer jams on floor two", "priority": "low", "assignee": "dsilva", "status": "open"},
    4833: {"title": "Laptop battery swollen", "priority": "medium", "assignee": "akoch", "status": "open"},
}
_USERS = {"mchen": "Mei Chen", "dsilva": "Duarte Silva", "akoch": "Anja Koch"}
_TEAMS = {"mchen": "network", "dsilva": "facilities", "akoch": "hardware"}


def _ticket(ticket_id: int) -> dict[str, Any]:
    if ticket_id not in _TICKETS:
        raise ToolError(f"404: ticket {ticket_id} not found")
    return _TICKETS[ticket_id]


@tool(effect="read")
def get_ticket(ticket_id: int) -> dict[str, Any]:
    """Fetch a ticket by its number."""
    return {"id": ticket_id, **_ticket(ticket_id)}


@tool(effect="read")
def search_tickets(text: str) -> list[dict[str, Any]]:
    """Find tickets whose title contains any of the given words."""
    words = set(text.lower().split())
    return [
        {"id": number, "title": ticket["title"]}
        for number, ticket in _TICKETS.items()
        if words & set(ticket["title"].lower().split())
    ]


@tool(effect="read")
def get_user(username: str) -> dict[str, str]:
    """Get a user's full name, team and e-mail address."""
    if username not in _USERS:
        raise ToolError(f"404: user {username} not found")
    return {"name": _USERS[username], "team": _TEAMS[username], "email": f"{username}@corp.example"}


@tool
def create_ticket(title: str, priority: Literal["low", "medium", "high"] = "medium") -> dict[str, Any]:
    """Open a new ticket."""
    number = max(_TICKETS) + 1
    _TICKETS[number] = {"title": title, "priority": priority, "assignee": None, "status": "open"}
    return {"id": number, "created": True}


@tool(approval=True)
def close_ticket(ticket_id: int, comment: str = "") -> dict[str, Any]:
    """Close a ticket, with an optional comment."""
    _ticket(ticket_id).update(status="closed", comment=comment)
    return {"id": ticket_id, "status": "closed"}
