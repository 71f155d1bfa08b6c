"""How many threads are worth starting. More than a container's share make each other wait."""

import os
from contextlib import suppress
from pathlib import Path

CGROUPS = Path("/sys/fs/cgroup")
_QUOTAS = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))  # Versions 2 and 1.


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for files in _QUOTAS:
        with suppress(OSError, ValueError):  # "max" is no limit.
            quota, period = (int(word) for file in files for word in (CGROUPS / file).read_bytes().split())
            if quota > 0:
                return max(1, min(cores, quota // period))
    return cores
