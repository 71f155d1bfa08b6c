"""Personal banking, with NumPy-style docstrings."""

from typing import Any, Literal

from surefoot import ToolError, tool

_Account = Literal["checking", "savings"]
_BALANCES = {"checking": 2318.44, "savings": 15760.10}
_PAYMENTS = [
    {"date": "2026-11-28", "merchant": "Greenleaf Grocers", "amount": 86.17},
    {"date": "2026-11-26", "merchant": "Metro Transit", "amount": 42.00},
    {"date": "2026-11-21", "merchant": "Northside Dental", "amount": 175.50},
]
_PAYEES = {"Rosa Delgado": "P-7731", "Kenji Mori": "P-7790"}
_RATES = {"EUR": 0.9134, "GBP": 0.7862, "JPY": 151.27}


@tool(effect="read")
def get_balance(account: _Account) -> dict[str, Any]:
    """Get the current balance of an account.

    Parameters
    ----------
    account
        Which account.
    """
    return {"account": account, "balance": _BALANCES[account], "currency": "USD"}


@tool(effect="read")
def recent_transactions(merchant: str | None = None, limit: int = 10) -> list[dict[str, Any]]:
    """List recent card payments, newest first.

    Parameters
    ----------
    merchant
        Only payments to this merchant.
    limit
        The most payments to return.
    """
    return [row for row in _PAYMENTS if (merchant or "").lower() in str(row["merchant"]).lower()][:limit]


@tool(effect="read")
def exchange_rate(currency: str) -> str:
    """Get today's exchange rate from US dollars.

    Parameters
    ----------
    currency
        A three-letter currency code.
    """
    if currency.upper() not in _RATES:
        raise ToolError(f"No rate is available for {currency}.")
    return f"1 USD = {_RATES[currency.upper()]} {currency.upper()}"


@tool(effect="read")
def find_payee(name: str) -> dict[str, str]:
    """Find a saved payee.

    Parameters
    ----------
    name
        The payee's name.
    """
    for payee, payee_id in _PAYEES.items():
        if name.lower() in payee.lower():
            return {"payee_id": payee_id, "name": payee}
    raise ToolError(f"No saved payee matches {name}.")


@tool(approval=True)
def send_payment(payee_id: str, amount: float) -> dict[str, Any]:
    """Pay a saved payee from the checking account.

    Parameters
    ----------
    payee_id
        The payee's id.
    amount
        The amount in dollars.
    """
    if payee_id not in _PAYEES.values():
        raise ToolError(f"{payee_id} is not a payee id.")
    if amount > _BALANCES["checking"]:
        raise ToolError("Payment declined: insufficient funds.")
    _BALANCES["checking"] -= amount
    return {"status": "sent", "amount": amount, "reference": "TX-55120"}
