"""A company's vans and their drivers."""

from typing import Any

from surefoot import ToolError, tool

_VANS: dict[str, dict[str, Any]] = {
    unit: {"unit": unit, "model": model, "depot": depot, "odometer_km": km}
    for unit, model, depot, km in [
        ("V-14", "Ford Transit", "Leeds", 88400),
        ("V-22", "Renault Kangoo", "York", 31250),
        ("V-37", "Mercedes Sprinter", "Leeds", 142900),
        ("V-45", "Fiat Ducato", "Hull", 117600),
        ("V-58", "Opel Vivaro", "York", 64750),
        ("V-63", "Peugeot Boxer", "Leeds", 52300),
    ]
}
_READINGS = {
    "V-14": (62, 1150, "2027-06-18"),
    "V-22": (18, 650, "2027-09-03"),
    "V-37": (44, 1420, "2027-04-22"),
    "V-45": (81, 1580, "2027-11-09"),
    "V-58": (35, 980, "2027-05-27"),
    "V-63": (27, 1310, "2027-08-14"),
}
_DRIVERS = {
    "drv-309": ("Marta Kowalczyk", "07700 900412", 0, "V-14"),
    "drv-316": ("Idris Bangura", "07700 900587", 3, "V-22"),
    "drv-328": ("Colm Feeney", "07700 900236", 7, "V-37"),
    "drv-334": ("Leila Farouk", "07700 900951", 0, "V-45"),
    "drv-347": ("Stefan Ruiz", "07700 900678", 4, "V-58"),
}
_FINES: dict[int, dict[str, Any]] = {
    notice: {
        "notice": notice,
        "unit": unit,
        "offence": offence,
        "amount": amount,
        "issued": day,
        "paid": paid,
    }
    for notice, unit, offence, amount, day, paid in [
        (9104, "V-37", "speeding", 100.0, "2026-02-11", False),
        (9117, "V-22", "parking", 35.5, "2026-01-19", False),
        (9123, "V-37", "bus lane", 65.0, "2026-03-02", True),
        (9138, "V-58", "parking", 70.0, "2026-02-24", False),
        (9142, "V-14", "unpaid toll", 42.0, "2026-03-09", True),
    ]
}


def _van(unit: str) -> dict[str, Any]:
    if unit.upper() not in _VANS:
        raise ToolError(f"Van {unit} was not found.")
    return _VANS[unit.upper()]


@tool(effect="read")
def list_vans(depot: str | None = None) -> dict[str, Any]:
    """List the vans, with model, depot and odometer reading.

    Args:
        depot: Only vans based in this town.
    """
    return {"vehicles": [dict(v) for v in _VANS.values() if not depot or v["depot"].lower() == depot.lower()]}


@tool(effect="read")
def get_van(unit: str) -> dict[str, Any]:
    """Get a van's details, including fuel level, payload and next inspection.

    Args:
        unit: The van's unit number, such as V-10.
    """
    van = _van(unit)
    fuel, payload, inspection = _READINGS[van["unit"]]
    return {**van, "fuel_percent": fuel, "payload_kg": payload, "next_inspection": inspection}


@tool(effect="read")
def assigned_driver(unit: str) -> str:
    """Return the id of the driver who has a van.

    Args:
        unit: The van's unit number, such as V-10.
    """
    for driver, (*_, assigned) in _DRIVERS.items():
        if assigned == _van(unit)["unit"]:
            return driver
    raise ToolError(f"Van {unit} has no driver.")


@tool(effect="read")
def get_driver(driver_id: str) -> dict[str, Any]:
    """Get a driver's name, phone number and penalty points.

    Args:
        driver_id: The driver's id.
    """
    if driver_id not in _DRIVERS:
        raise ToolError(f"Driver {driver_id} was not found.")
    name, phone, points, unit = _DRIVERS[driver_id]
    return {"id": driver_id, "name": name, "phone": phone, "penalty_points": points, "unit": unit}


@tool(effect="read")
def list_fines(unit: str | None = None, unpaid_only: bool = False) -> list[dict[str, Any]]:
    """List traffic fines. Amounts are in pounds.

    Args:
        unit: Only the fines of this van.
        unpaid_only: Leave out the fines that are paid.
    """
    fines = [f for f in _FINES.values() if not unit or f["unit"] == _van(unit)["unit"]]
    return [dict(f) for f in fines if not (unpaid_only and f["paid"])]


@tool(effect="unsafe")
def pay_fine(notice: int) -> dict[str, Any]:
    """Pay a fine from the company's account.

    Args:
        notice: The number of the penalty notice.
    """
    if notice not in _FINES:
        raise ToolError(f"Notice {notice} was not found.")
    _FINES[notice]["paid"] = True
    return dict(_FINES[notice])


@tool(effect="unsafe")
def book_service(unit: str, courtesy_van: bool = False) -> dict[str, Any]:
    """Book a van in for a service at the garage's next free slot.

    Args:
        unit: The van's unit number, such as V-10.
        courtesy_van: Ask for a replacement while it is away.
    """
    return {"unit": _van(unit)["unit"], "status": "booked", "courtesy_van": courtesy_van}


@tool(effect="unsafe")
def transfer_van(unit: str, depot: str) -> str:
    """Move a van to another depot.

    Args:
        unit: The van's unit number, such as V-10.
        depot: Leeds, York or Hull.
    """
    if depot.title() not in ("Leeds", "York", "Hull"):
        raise ToolError(f"There is no depot in {depot}.")
    _van(unit)["depot"] = depot.title()
    return f"{unit.upper()} is now based in {depot.title()}."
