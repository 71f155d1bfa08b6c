import pytest

from surefoot.terminal import prompts


@pytest.fixture
def at_terminal(monkeypatch):
    monkeypatch.setattr(prompts, "interactive", lambda: True)
