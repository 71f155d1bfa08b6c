from wire_server import dead_url, server, waits  # noqa: F401
