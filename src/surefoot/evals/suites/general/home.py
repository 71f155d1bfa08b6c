"""A smart home."""

from typing import Literal

from surefoot import ToolError, tool

_ROOMS = {"kitchen": (21.5, 48), "bedroom": (18.2, 55), "living room": (22.8, 41), "garage": (9.4, 67)}
_ENERGY = {"dishwasher": 31.6, "heat pump": 284.3, "fridge": 24.9}


def _room(name: str) -> str:
    room = name.lower().replace("_", " ").removeprefix("the ")
    if room not in _ROOMS:
        raise ToolError(f"There is no room called '{name}'.")
    return room


@tool(effect="read")
def read_sensor(room: str) -> dict[str, float]:
    """Read the temperature and humidity in a room."""
    temperature, humidity = _ROOMS[_room(room)]
    return {"temperature_c": temperature, "humidity_percent": humidity}


@tool(effect="read")
def energy_usage(appliance: str) -> str:
    """Electricity used by an appliance this month."""
    name = appliance.lower().replace("_", " ").removeprefix("the ")
    if name not in _ENERGY:
        raise ToolError(f"No meter found for '{appliance}'.")
    return f"{_ENERGY[name]} kWh"


@tool(effect="idempotent")
def switch_light(room: str, state: Literal["on", "off"]) -> str:
    """Turn a room's light on or off."""
    return f"The {_room(room)} light is now {state}."


@tool(effect="idempotent")
def set_thermostat(room: str, celsius: float) -> str:
    """Set the target temperature of a room."""
    if not 5 <= celsius <= 28:
        raise ToolError("Refused: the target must be between 5 and 28 degrees.")
    return f"Thermostat in the {_room(room)} set to {celsius:g} C."


@tool(approval=True)
def unlock_door(door: Literal["front", "back", "garage"]) -> str:
    """Unlock a door."""
    return f"The {door} door is unlocked."
