"""From a file's bytes to its text."""

import codecs

# Left open, the guess goes astray on a short file with one accent.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(data: bytes) -> str | None:
    """None if the bytes are text in none of the encodings that people's programs save."""
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Not `best()`, which can take a short UTF-8 file for Windows-1252.
    reading = max(readings, key=lambda reading: reading.multi_byte_usage, default=None)
    return None if reading is None else str(reading)


def decode_all(data: bytes) -> str:
    """For text that is better read with a flaw than not at all. A byte that is not UTF-8 is Windows-1252."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_wide else "utf-8-sig", "surefoot.stray").replace("\0", "")


def _stray(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("surefoot.stray", _stray)
