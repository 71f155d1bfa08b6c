"""Runs on several machines. Temporal finds a worker for each run, and its journal decides what may run."""

from surefoot.temporal.client import Client
from surefoot.temporal.worker import Worker

__all__ = ["Client", "Worker"]
