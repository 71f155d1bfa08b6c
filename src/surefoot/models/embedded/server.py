"""llama.cpp's server, inside this process. A model is loaded once and stays until the process ends."""

import atexit
import os
import secrets
import threading
from pathlib import Path

import xllamacpp as llama

from surefoot.core.events import Progress
from surefoot.models.base import Emit
from surefoot.models.embedded.cache import Weights
from surefoot.models.embedded.prefixes import Prefixes
from surefoot.models.embedded.sources import Unusable
from surefoot.models.embedded.vocabulary import control_tokens

_SILENT = -1
_BATCH = 128  # A request can be cancelled only between batches.

_servers: dict[tuple[Path, int], "Server"] = {}
_loading = threading.Lock()


class Server:
    """One loaded model, which only holders of `key` can use. Hold `busy` for a whole turn."""

    def __init__(self, file: Path, window: int) -> None:
        self._file = file
        self.window = window
        self.key = secrets.token_urlsafe(32)
        self.busy = threading.Lock()
        self.prefixes = Prefixes(file, llama.__version__)
        self._native = llama.Server(self._settings(file))
        self.tokens = control_tokens(file)
        self.address: str = self._native.listening_address

    def _settings(self, file: Path) -> llama.CommonParams:
        settings = llama.CommonParams()
        settings.model.path = str(file)
        settings.model_alias = {"local"}  # The list of models needs no key, and would show the path.
        settings.hostnames = ["127.0.0.1"]
        settings.api_keys = [self.key]
        settings.ui = settings.endpoint_slots = False
        settings.verbosity = _SILENT
        settings.n_ctx = self.window
        settings.n_batch = settings.n_ubatch = _BATCH
        settings.n_threads_http = 2
        settings.warmup = False
        settings.cache_ram_mib = 0  # Prefixes go to disk, so that memory stays level.
        settings.slot_save_path = f"{self.prefixes.folder}{os.sep}"
        settings.default_template_kwargs = {"enable_thinking": "false"}
        # The default puts as many layers on a GPU as fit. Measuring that is wasted without one.
        settings.fit_params = any(device["name"] != "CPU" for device in llama.get_device_info())
        # The CPU kernels copy the weights into their own layout, so a mapped file would count twice.
        settings.load_mode = llama.llama_load_mode.LLAMA_LOAD_MODE_NONE
        # llama.cpp counts the machine's cores, even where this process may use only some.
        if hasattr(os, "sched_getaffinity") and (allowed := len(os.sched_getaffinity(0))) != os.cpu_count():
            settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = allowed
        return settings

    def stop(self) -> None:
        """Unload the model."""
        with _loading:
            if _servers.pop((self._file, self.window), None):
                del self._native


def load(weights: Weights, window: int, report: Emit) -> Server:
    """The running server for a model, started if need be. This blocks."""
    key = weights.file, window
    with _loading:
        if key not in _servers:
            report(Progress(text=f"Loading {weights.name}"))
            try:
                _servers[key] = Server(*key)
            except (RuntimeError, OSError) as error:
                way_out = "Check that it is a whole GGUF file, and that it fits in memory."
                raise Unusable(f"{weights.file} could not be loaded", way_out) from error
        return _servers[key]


@atexit.register
def stop_all() -> None:
    """A server's threads must end before the interpreter does."""
    with _loading:
        running = list(_servers.values())
    for server in running:
        server.stop()
