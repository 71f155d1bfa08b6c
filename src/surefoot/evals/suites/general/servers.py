"""Operations on a few services, with async tools and parameters described by pydantic."""

from typing import Annotated, Any

from pydantic import Field

from surefoot import ToolError, tool

_Service = Annotated[str, Field(description="Service name")]
_SERVICES: dict[str, dict[str, Any]] = {
    "checkout": {"state": "degraded", "version": "4.12.1", "host": "node-17", "replicas": 3},
    "search": {"state": "healthy", "version": "2.8.0", "host": "node-22", "replicas": 5},
    "billing": {"state": "healthy", "version": "7.3.4", "host": "node-31", "replicas": 2},
}
_HOSTS = {"node-17": (93, 71, 64), "node-22": (28, 46, 39), "node-31": (12, 58, 87)}
_ERRORS = {"checkout": "ERROR connection pool exhausted (payments-db)"}


def _service(name: str) -> str:
    key = name.lower().removesuffix(" service")
    if key not in _SERVICES:
        raise ToolError(f"service {name!r} does not exist")
    return key


@tool(effect="read")
async def service_status(service: _Service) -> dict[str, Any]:
    """Health, deployed version and host of a service."""
    return _SERVICES[_service(service)]


@tool(effect="read")
async def host_metrics(host: Annotated[str, Field(description="Host name")]) -> str:
    """CPU, memory and disk usage of a host."""
    if host not in _HOSTS:
        raise ToolError(f"unknown host {host!r}")
    return "cpu={}% memory={}% disk={}%".format(*_HOSTS[host])


@tool(effect="read")
async def recent_errors(service: _Service, minutes: Annotated[int, Field(ge=1, le=1440)] = 60) -> str:
    """Error lines from a service's log."""
    return _ERRORS.get(_service(service), f"no errors in the last {minutes} minutes")


@tool(approval=True)
async def restart_service(service: _Service) -> str:
    """Restart a service."""
    return f"{_service(service)} restarted"


@tool
async def scale_service(service: _Service, replicas: int) -> str:
    """Change the number of replicas of a service."""
    _SERVICES[_service(service)]["replicas"] = replicas
    return f"{service} scaled to {replicas} replicas"
