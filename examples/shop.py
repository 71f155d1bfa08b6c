"""Tools for `surefoot ask --tools examples/shop.py`. The data is invented."""

from surefoot import tool

ORDERS = [
    {"number": 311, "item": "Kettle", "total": 42.5, "status": "unpaid"},
    {"number": 312, "item": "Toaster", "total": 61.0, "status": "paid"},
    {"number": 313, "item": "Blender", "total": 118.25, "status": "unpaid"},
]


@tool(effect="read")
def list_orders() -> list[dict[str, object]]:
    """List the shop's orders."""
    return ORDERS


@tool(effect="unsafe")
def cancel_order(number: int) -> str:
    """Cancel an order."""
    return f"Order {number} is cancelled."
