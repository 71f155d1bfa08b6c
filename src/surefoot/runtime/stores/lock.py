"""The lock that keeps two drivers off one run. The system frees it when its process dies."""

import os
from pathlib import Path


class RunLock:
    """A lock on a file of its own: on Windows, one on the journal would shut readers out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._descriptor: int | None = None

    def try_acquire(self) -> bool:
        from filelock import lock_descriptor

        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600)
        if lock_descriptor(descriptor, blocking=False):
            self._descriptor = descriptor
            return True
        os.close(descriptor)
        return False

    def release(self) -> None:
        from filelock import unlock_descriptor

        if self._descriptor is not None:
            unlock_descriptor(self._descriptor)  # A child that a tool forked may share the descriptor.
            os.close(self._descriptor)
            self._descriptor = None

    def is_held(self) -> bool:
        try:
            return not self.try_acquire()
        except OSError:  # Where we cannot write, no run of ours is being written either.
            return False
        finally:
            self.release()
