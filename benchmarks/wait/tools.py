"""The tools of the timed tasks. The data is invented."""

from surefoot import ToolError, tool

ORDERS = {"A-1042": "ZX88213", "A-1057": "ZX90417", "A-1063": "ZX71556", "A-1088": "ZX64092"}
PARCELS = {"ZX88213": "Leipzig", "ZX90417": "Ghent", "ZX71556": "Porto", "ZX64092": "Turin"}
TIDES = {"bergen": "14:52", "dover": "09:17", "brest": "11:40", "cork": "16:05"}


@tool(effect="read")
def high_tide(harbour: str) -> dict[str, str]:
    """Get the time of the next high tide in a harbour."""
    return {"harbour": harbour, "time": _find(TIDES, harbour.lower())}


@tool(effect="read")
def get_order(order_id: str) -> dict[str, str]:
    """Get an order by its id, such as A-1000."""
    return {"order_id": order_id, "tracking_number": _find(ORDERS, order_id)}


@tool(effect="read")
def track_parcel(tracking_number: str) -> dict[str, str]:
    """Find where a parcel is, by its tracking number."""
    return {"tracking_number": tracking_number, "location": _find(PARCELS, tracking_number)}


def _find(table, key):
    if key not in table:
        raise ToolError(f"{key} was not found.")
    return table[key]
