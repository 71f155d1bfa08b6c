"""The tools with which the sample journals were written."""

import os
from pathlib import Path

from surefoot import tool


@tool(effect="read")
def check_stock(product: str) -> str:
    """Check how many units of a product are in stock."""
    return f"{product}: 12 in stock"


@tool(approval=True)
def refund(order: str, amount: float) -> str:
    """Refund an order."""
    with Path("refunds.txt").open("a") as file:
        file.write(f"{order} {amount:g}\n")
    return "Refunded."


@tool
def restart() -> None:
    """Restart the till."""
    os._exit(9)
