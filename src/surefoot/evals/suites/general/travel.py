"""A travel desk."""

from typing import Any

from surefoot import ToolError, tool

_FLIGHTS: dict[str, dict[str, Any]] = {
    "NV204": {"from": "Lisbon", "to": "Oslo", "departs": "07:45", "price_eur": 189},
    "NV318": {"from": "Vienna", "to": "Dublin", "departs": "13:20", "price_eur": 142},
    "NV771": {"from": "Oslo", "to": "Athens", "departs": "16:05", "price_eur": 236},
}
_GATES = {"NV204": ("B14", "on time"), "NV318": ("C27", "delayed by 35 minutes"), "NV771": ("D9", "on time")}
_BOOKINGS = {"QK7P2M": ("Noor Haddad", "NV318"), "WD4R8T": ("Owen Price", "NV771")}
_WEATHER = {"oslo": "snow, -4 C", "dublin": "rain, 8 C", "athens": "sunny, 17 C", "lisbon": "cloudy, 14 C"}


def _flight(number: str) -> str:
    key = number.upper().replace(" ", "")
    if key not in _FLIGHTS:
        raise ToolError(f"Flight {number} is not in the timetable.")
    return key


@tool(effect="read")
def search_flights(origin: str, destination: str) -> list[dict[str, Any]]:
    """Search for direct flights between two cities.

    Args:
        origin: The city of departure.
        destination: The city of arrival.
    """
    return [
        {"flight_number": number, **flight}
        for number, flight in _FLIGHTS.items()
        if flight["from"].lower() in origin.lower() and flight["to"].lower() in destination.lower()
    ]


@tool(effect="read")
def flight_status(flight_number: str) -> dict[str, str]:
    """Get the gate and the status of a flight.

    Args:
        flight_number: The flight number, e.g. NV100.
    """
    gate, status = _GATES[_flight(flight_number)]
    return {"gate": gate, "status": status}


@tool(effect="read")
def get_booking(reference: str) -> dict[str, str]:
    """Retrieve a booking.

    Args:
        reference: The six-character booking reference.
    """
    if reference not in _BOOKINGS:
        raise ToolError(f"No booking with the reference {reference}.")
    passenger, number = _BOOKINGS[reference]
    return {"passenger": passenger, "flight_number": number}


@tool(effect="read")
def get_weather(city: str) -> str:
    """Get the current weather in a city.

    Args:
        city: The city's name.
    """
    return next((sky for name, sky in _WEATHER.items() if name in city.lower()), f"No data for {city}.")


@tool
def book_flight(flight_number: str, passenger: str) -> str:
    """Book a seat on a flight.

    Args:
        flight_number: The flight number.
        passenger: The passenger's full name.
    """
    if _flight(flight_number) == "NV771":
        raise ToolError("Flight NV771 is sold out.")
    return f"Booked {passenger} on {flight_number}. Reference: HT5N9C."
