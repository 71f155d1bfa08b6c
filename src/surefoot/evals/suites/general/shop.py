"""An online shop's support desk."""

from typing import Any

from surefoot import ToolError, tool

_ORDERS: dict[str, dict[str, Any]] = {
    "A-1042": {"item": "desk lamp", "status": "shipped", "total": "$64.90", "tracking_number": "ZX88213"},
    "A-1057": {"item": "wool blanket", "status": "processing", "total": "$129.00"},
    "A-1063": {"item": "kettle", "status": "shipped", "total": "$38.50", "tracking_number": "ZX90457"},
    "A-1071": {"item": "bookshelf", "status": "processing", "total": "$212.75"},
}
_PARCELS = {
    "ZX88213": {"location": "Leipzig depot", "expected": "2027-03-12"},
    "ZX90457": {"location": "Rotterdam sorting centre", "expected": "2027-03-15"},
}
_STOCK = {"desk lamp": 37, "wool blanket": 112, "kettle": 58, "bookshelf": 0}


def _order(order_id: str) -> dict[str, Any]:
    if order_id.upper() not in _ORDERS:
        raise ToolError(f"Order {order_id} was not found.")
    return _ORDERS[order_id.upper()]


@tool(effect="read")
def get_order(order_id: str) -> dict[str, Any]:
    """Look up an order.

    Args:
        order_id: The order number.
    """
    return {"order_id": order_id, **_order(order_id)}


@tool(effect="read")
def track_parcel(tracking_number: str) -> dict[str, str]:
    """Get a parcel's current location and expected delivery date.

    Args:
        tracking_number: The carrier's tracking number.
    """
    if tracking_number not in _PARCELS:
        raise ToolError(f"The carrier does not know the tracking number {tracking_number}.")
    return _PARCELS[tracking_number]


@tool(effect="read")
def check_stock(product: str) -> str:
    """Check how many units of a product are in stock.

    Args:
        product: The product's name.
    """
    for name, units in _STOCK.items():
        if name in product.lower():
            return f"{name}: {units} in stock"
    raise ToolError(f"No product called {product}.")


@tool
def cancel_order(order_id: str, reason: str | None = None) -> str:
    """Cancel an order.

    Args:
        order_id: The order number.
        reason: Why the customer is cancelling.
    """
    order = _order(order_id)
    if order["status"] != "processing":
        raise ToolError(f"Order {order_id} is already {order['status']} and cannot be cancelled.")
    order["status"] = "cancelled"
    return f"Order {order_id} cancelled. {order['total']} will be refunded."
