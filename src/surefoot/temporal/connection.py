"""Finding the two servers. `temporalio` is imported only here and on, so that its lack can be explained."""

import asyncio
import importlib.util
import re
from typing import TYPE_CHECKING, TypeAlias

from surefoot.core.errors import InputError
from surefoot.runtime.stores import Store

if TYPE_CHECKING:
    import temporalio.client

    from surefoot.runtime.stores.postgres.orders import Orders

Temporal: TypeAlias = "str | temporalio.client.Client | None"
QUEUE = "surefoot"
_SECONDS = 10


def check_name(kind: str, name: str) -> None:
    if not (isinstance(name, str) and name.isprintable() and 0 < len(name.strip()) == len(name) <= 100):
        raise InputError(f"The {kind} must be a name of up to 100 characters, not {name!r:.60}.")


def orders_in(store: Store) -> "Orders":
    if not importlib.util.find_spec("temporalio"):
        raise InputError(
            "Workers need the extra surefoot[temporal]. In your clone of surefoot, run: "
            'pip install ".[temporal]"'
        )
    if not store.is_remote:
        raise InputError(
            f"Workers share their runs through Postgres, but the store is the folder {store.place()}. "
            "Set SUREFOOT_STORE to a postgresql:// URL."
        )
    from surefoot.runtime.stores.postgres.orders import Orders
    from surefoot.runtime.stores.postgres.store import PostgresStore

    assert isinstance(store, PostgresStore)
    return Orders(store)


def quieten() -> None:
    """Have Temporal's library log only errors. It warns at length of each request that it retries."""
    from temporalio.runtime import LoggingConfig, Runtime, TelemetryConfig, TelemetryFilter

    logging = LoggingConfig(TelemetryFilter(core_level="ERROR", other_level="ERROR"))
    Runtime.set_default(Runtime(telemetry=TelemetryConfig(logging=logging)), error_if_already_set=False)


async def connect(given: Temporal) -> "temporalio.client.Client":
    """Temporal's own variables and profile give the address, unless it is given, and the rest."""
    from temporalio.client import Client
    from temporalio.envconfig import ClientConfig

    if not isinstance(given, str | None):
        return given
    try:
        options = ClientConfig.load_client_connect_config()
    except (RuntimeError, ValueError, OSError) as error:
        raise InputError(f"Temporal's settings cannot be read: {error}") from None
    address = options["target_host"] = given or options.get("target_host") or "localhost:7233"
    if not re.fullmatch(r"([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?", address):
        raise InputError("Temporal's address must be HOST:PORT, such as localhost:7233.")
    try:
        async with asyncio.timeout(_SECONDS):
            client = await Client.connect(**options)
            await _check_namespace(client)
            return client
    except (RuntimeError, ValueError, TimeoutError) as error:
        causes = re.findall(r'(?:message|error): "([^"]+)"', str(error)) or [
            str(error) or "it did not answer"
        ]
        raise ConnectionError(
            f"Temporal at {address} cannot be used: {causes[-1].rstrip('.')}. "
            "Start it, or set TEMPORAL_ADDRESS."
        ) from None


async def _check_namespace(client: "temporalio.client.Client") -> None:
    from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
    from temporalio.service import RPCError

    try:
        await client.workflow_service.describe_namespace(DescribeNamespaceRequest(namespace=client.namespace))
    except RPCError as error:
        raise InputError(
            f'Temporal refuses the namespace "{client.namespace}": {error.message.rstrip(".")}. '
            "Check TEMPORAL_NAMESPACE and TEMPORAL_API_KEY."
        ) from None
