"""A lending library: plain functions, with one-line docstrings and misses returned as values."""

from typing import Any

_BOOKS: dict[str, dict[str, Any]] = {
    "B-2210": {"title": "The Salt Road", "author": "Imogen Okafor", "year": 1998},
    "B-3187": {"title": "Winter Harbour", "author": "Tomas Lindqvist", "year": 2011},
    "B-4402": {"title": "A Field Guide to Moss", "author": "Hana Whitlock", "year": 2019},
}
_COPIES = {
    "B-2210": (4, "Fiction, shelf F12"),
    "B-3187": (0, "Fiction, shelf F31"),
    "B-4402": (7, "shelf N8"),
}
_LOANS = {
    "M-501": {"loan_id": "L-9004", "title": "Winter Harbour", "due": "2027-02-18"},
    "M-502": {"loan_id": "L-9011", "title": "The Salt Road", "due": "2027-02-25"},
}
_HOURS = {"central": "09:00 to 20:00", "riverside": "10:00 to 17:30", "hillcrest": "11:00 to 16:00"}


def search_catalogue(query: str) -> list[dict[str, Any]]:
    """Search the library catalogue by title or author."""
    wanted = query.lower()
    return [
        {"book_id": book_id, **book}
        for book_id, book in _BOOKS.items()
        if any(
            wanted in book[field].lower() or book[field].lower() in wanted for field in ("title", "author")
        )
    ]


def availability(book_id: str) -> dict[str, Any]:
    """How many copies of a book are available, and where they are shelved."""
    if book_id not in _COPIES:
        return {"error": f"unknown book id {book_id}"}
    copies, location = _COPIES[book_id]
    return {"copies_available": copies, "location": location}


def member_loans(member_id: str) -> list[dict[str, str]]:
    """List the books that a member has borrowed."""
    return [_LOANS[member_id]] if member_id in _LOANS else []


def renew_loan(loan_id: str) -> dict[str, Any]:
    """Renew a loan."""
    if loan_id == "L-9004":
        return {"renewed": False, "reason": "another member has reserved this book"}
    if loan_id == "L-9011":
        return {"renewed": True, "new_due_date": "2027-03-18"}
    return {"error": f"unknown loan id {loan_id}"}


def opening_hours(branch: str) -> str:
    """Opening hours of a library branch."""
    return next((hours for name, hours in _HOURS.items() if name in branch.lower()), "No such branch.")
