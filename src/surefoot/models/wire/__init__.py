"""What the HTTP adapters share: addresses, streams, failures, names and history."""
