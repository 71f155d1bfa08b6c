"""From a file's bytes to its text."""

# Left open, the guess goes astray on a short file with one accent.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes) -> str | None:
    """None if the bytes are text in none of the encodings that people's programs save."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Not `best()`, which can take a short UTF-8 file for Windows-1252.
    reading = max(readings, key=lambda reading: reading.multi_byte_usage, default=None)
    return None if reading is None else str(reading)
