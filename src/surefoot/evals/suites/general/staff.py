"""A staff directory: plain functions with Sphinx docstrings, which raise ordinary exceptions."""

from datetime import date

_PEOPLE = {
    "E-104": {"name": "Priya Raman", "title": "Data Engineer", "extension": "4417", "manager_id": "E-220"},
    "E-131": {"name": "Lars Eriksen", "title": "Accountant", "extension": "4582", "manager_id": "E-245"},
    "E-220": {"name": "Amara Nwosu", "title": "Head of Platform", "extension": "4103"},
    "E-245": {"name": "Felix Brandt", "title": "Finance Director", "extension": "4260"},
}
_LEAVE = {"E-104": (17, 8), "E-131": (2, 23), "E-220": (11, 14), "E-245": (19, 6)}


def _known(employee_id: str) -> str:
    if employee_id not in _PEOPLE:
        raise ValueError(f"no employee with id {employee_id!r}")
    return employee_id


def find_employee(name: str) -> dict[str, str] | None:
    """Find an employee in the staff directory.

    :param name: Full or partial name.
    """
    found = (key for key, person in _PEOPLE.items() if name.lower() in person["name"].lower())
    return next((get_employee(key) for key in found), None)


def get_employee(employee_id: str) -> dict[str, str]:
    """Get an employee's record.

    :param employee_id: The employee's id.
    """
    return {"employee_id": employee_id, **_PEOPLE[_known(employee_id)]}


def leave_balance(employee_id: str) -> dict[str, int]:
    """Get an employee's holiday allowance for this year.

    :param employee_id: The employee's id.
    """
    remaining, taken = _LEAVE[_known(employee_id)]
    return {"days_taken": taken, "days_remaining": remaining}


def request_leave(employee_id: str, start: date, days: int) -> str:
    """Submit a holiday request.

    :param employee_id: The employee's id.
    :param start: The first day off.
    :param days: The number of working days.
    """
    remaining, _ = _LEAVE[_known(employee_id)]
    if days > remaining:
        return f"Request rejected: only {remaining} days remain."
    return f"Request LV-3308 submitted: {days} days from {start}."
