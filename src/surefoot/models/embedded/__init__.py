"""The embedded model: llama.cpp inside this process."""

from surefoot.models.embedded.backend import connect

__all__ = ["connect"]
