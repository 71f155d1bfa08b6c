"""Guided calling: code builds each prompt, holds a small model to the tools' schemas and checks its calls."""

from surefoot.models.guided.techniques import Techniques
from surefoot.models.guided.turn import take_turn

__all__ = ["Techniques", "take_turn"]
