"""A letting agent's office."""

import json
from typing import Any, Literal

from surefoot import ToolError, tool

_FLATS: dict[str, dict[str, Any]] = {
    ref: {"ref": ref, "address": address, "bedrooms": beds, "monthly_rent": rent, "status": status}
    for ref, address, beds, rent, status in [
        ("FL-210", "14 Alder Road", 2, 1150, "let"),
        ("FL-225", "31 Quarry Lane", 1, 820, "let"),
        ("FL-238", "56 Mill Street", 3, 1640, "let"),
        ("FL-241", "27 Harbour View", 2, 1325, "vacant"),
        ("FL-256", "19 Orchard Close", 1, 760, "vacant"),
        ("FL-263", "42 Beacon Hill", 2, 1080, "let"),
        ("FL-279", "68 Canal Walk", 3, 1490, "let"),
    ]
}
_SURVEYS = {
    "FL-210": (64, "gas", "Rosalind Achebe"),
    "FL-225": (41, "electric", "Viktor Halloran"),
    "FL-238": (93, "gas", "Rosalind Achebe"),
    "FL-241": (72, "heat pump", "Mei Sandoval"),
    "FL-256": (38, "electric", "Viktor Halloran"),
    "FL-263": (59, "gas", "Mei Sandoval"),
    "FL-279": (97, "heat pump", "Duncan Oyelaran"),
}
_TENANTS: dict[int, dict[str, Any]] = {
    number: {
        "tenant_no": number,
        "name": name,
        "flat": flat,
        "email": email,
        "arrears": owed,
        "deposit": held,
    }
    for number, name, flat, email, owed, held in [
        (5012, "Priya Raman", "FL-210", "praman@example.org", 0, 1300),
        (5027, "Daniel Okafor", "FL-225", "dokafor@example.org", 410, 945),
        (5033, "Greta Lindqvist", "FL-238", "gretal@example.org", 275, 1890),
        (5048, "Daniel Moreau", "FL-263", "dmoreau@example.org", 0, 1245),
        (5051, "Tobias Wren", "FL-279", "twren@example.org", 0, 1715),
    ]
}
_REPAIRS: dict[str, dict[str, Any]] = {
    job: {"job": job, "flat": flat, "problem": problem, "status": status, "quote": quote}
    for job, flat, problem, status, quote in [
        ("RP-71", "FL-210", "Dripping kitchen tap", "open", 85),
        ("RP-72", "FL-238", "Boiler loses pressure", "open", 460),
        ("RP-73", "FL-225", "Cracked bedroom window", "closed", 190),
        ("RP-74", "FL-279", "Loose gutter", "open", 135),
        ("RP-75", "FL-263", "Broken doorbell", "open", 55),
    ]
}


def _flat(ref: str) -> dict[str, Any]:
    if ref.upper() not in _FLATS:
        raise ToolError(f"No flat has the reference {ref}.")
    return _FLATS[ref.upper()]


def _tenant(number: int) -> dict[str, Any]:
    if number not in _TENANTS:
        raise ToolError(f"No tenant has the number {number}.")
    return _TENANTS[number]


@tool(effect="read")
def list_flats(status: Literal["let", "vacant"] | None = None, min_bedrooms: int = 0) -> dict[str, Any]:
    """List the flats on the books, with address, bedrooms and rent.

    Args:
        status: Only flats with this status.
        min_bedrooms: Only flats with at least this many bedrooms.
    """
    flats = [
        dict(f) for f in _FLATS.values() if status in (None, f["status"]) and f["bedrooms"] >= min_bedrooms
    ]
    return {"flats": flats, "next_page": None}


@tool(effect="read")
def get_flat(ref: str) -> dict[str, Any]:
    """Get a flat's details, including floor area, heating and landlord.

    Args:
        ref: The flat's reference, such as FL-100.
    """
    flat = _flat(ref)
    area, heating, landlord = _SURVEYS[flat["ref"]]
    return {**flat, "area_m2": area, "heating": heating, "landlord": landlord}


@tool(effect="read")
def search_tenants(name: str = "") -> list[dict[str, Any]]:
    """Find tenants and the flats they rent.

    Args:
        name: All or part of a name. Leave empty for all tenants.
    """
    found = [t for t in _TENANTS.values() if name.lower() in t["name"].lower()]
    return [{key: t[key] for key in ("tenant_no", "name", "flat")} for t in found]


@tool(effect="read")
def get_tenant(tenant_no: int) -> dict[str, Any]:
    """Get a tenant's email address, rent arrears and deposit.

    Args:
        tenant_no: The tenant's number.
    """
    return dict(_tenant(tenant_no))


@tool(effect="read")
def list_repairs(status: Literal["open", "closed"] | None = None) -> str:
    """List repair jobs, with the price quoted for each.

    Args:
        status: Only jobs with this status.
    """
    return json.dumps([job for job in _REPAIRS.values() if status in (None, job["status"])])


@tool(effect="unsafe")
def close_repair(job: str, note: str | None = None) -> dict[str, Any]:
    """Close a repair job.

    Args:
        job: The job's code, such as RP-10.
        note: A remark for the file.
    """
    if job.upper() not in _REPAIRS:
        raise ToolError(f"There is no repair job {job}.")
    _REPAIRS[job.upper()]["status"] = "closed"
    return {"job": job.upper(), "status": "closed", "note": note}


@tool(effect="unsafe")
def send_rent_reminder(tenant_no: int) -> str:
    """Email the standard rent reminder to a tenant.

    Args:
        tenant_no: The tenant's number.
    """
    return f"Reminder sent to {_tenant(tenant_no)['name']}."


@tool(effect="unsafe")
def set_rent(ref: str, monthly_rent: int) -> dict[str, Any]:
    """Change a flat's monthly rent.

    Args:
        ref: The flat's reference, such as FL-100.
        monthly_rent: The new rent, in pounds.
    """
    _flat(ref)["monthly_rent"] = monthly_rent
    return dict(_flat(ref))
