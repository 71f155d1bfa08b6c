"""llama.cpp's server, inside this process. A model is loaded when it is first asked, and then stays."""

import atexit
import os
import platform
import secrets
import threading
from pathlib import Path
from typing import Any

from surefoot.models.embedded.cores import usable_cores
from surefoot.models.embedded.prefixes import Prefixes
from surefoot.models.embedded.sources import Unusable
from surefoot.models.embedded.vocabulary import control_tokens

_SILENT = -1
_BATCH = 128  # A request can be cancelled only between batches.
_FIRST_ROOM = 2048  # Tokens. The engine fills the memory for all its room at once, and few turns need more.

_servers: dict[tuple[Path, int], "Server"] = {}


class Server:
    """One model, which only holders of `key` can use. Hold `busy` for a whole turn.

    Attributes:
        room: The part of `window` that has memory now. It is 0 until the model is loaded.
    """

    def __init__(self, file: Path, window: int) -> None:
        self._file = file
        self.window, self.room = window, 0
        self.key = secrets.token_urlsafe(32)
        self.busy = threading.Lock()
        self._loading = threading.Lock()
        self._native: Any = None

    def make_room(self, tokens: int) -> None:
        """Load the model with room for these tokens, as far as the window allows. This blocks."""
        import xllamacpp as llama

        room = min(self.window, max(_FIRST_ROOM, 1 << (tokens - 1).bit_length()))
        with self._loading:
            if room <= self.room:
                return
            self._native, self.room = None, 0
            try:
                self.prefixes = Prefixes(self._file, f"{llama.__version__} plain attention")
                self._native = llama.Server(self._settings(room))
            except (RuntimeError, OSError) as error:
                way_out = "Check that it is a whole GGUF file, and that it fits in memory."
                raise Unusable(f"{self._file} could not be loaded", way_out) from error
            self.tokens = control_tokens(self._file)
            self.address: str = self._native.listening_address
            self.room = room

    def stop(self) -> None:
        """Unload the model."""
        with self._loading:
            self._native, self.room = None, 0

    def _settings(self, room: int) -> Any:
        import xllamacpp as llama

        settings = llama.CommonParams()
        settings.model.path = str(self._file)
        settings.model_alias = {"local"}  # The list of models needs no key, and would show the path.
        settings.hostnames = ["127.0.0.1"]
        settings.api_keys = [self.key]
        settings.ui = settings.endpoint_slots = False
        settings.verbosity = _SILENT
        settings.n_ctx = room
        settings.n_batch = settings.n_ubatch = _BATCH
        settings.n_threads_http = 2
        settings.warmup = False
        settings.cache_ram_mib = 0  # Prefixes go to disk, so that memory stays level.
        settings.slot_save_path = f"{self.prefixes.folder}{os.sep}"
        settings.default_template_kwargs = {"enable_thinking": "false"}
        # The default puts as many layers on a GPU as fit. Measuring that is wasted without one.
        settings.fit_params = any(device["name"] != "CPU" for device in llama.get_device_info())
        if not settings.fit_params:  # On a processor, plain attention is the faster.
            settings.flash_attn_type = llama.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        if platform.machine().lower() in ("x86_64", "amd64"):
            settings.load_mode, settings.no_extra_bufts = llama.llama_load_mode.LLAMA_LOAD_MODE_MMAP, True
        else:  # The kernels copy the weights into their own layout, so a mapped file would count twice.
            settings.load_mode = llama.llama_load_mode.LLAMA_LOAD_MODE_NONE
        # llama.cpp counts the machine's cores, even where this process may use only some.
        if (cores := usable_cores()) < (os.cpu_count() or 1):
            settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = cores
        return settings


def server_of(file: Path, window: int) -> Server:
    """The process's one server for a model. It may not be loaded yet."""
    return _servers.setdefault((file, window), Server(file, window))


@atexit.register
def stop_all() -> None:
    """A server's threads must end before the interpreter does."""
    for server in list(_servers.values()):
        server.stop()
