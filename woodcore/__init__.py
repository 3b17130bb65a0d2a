"""Teach a computer to identify wood, and check what it has learnt."""

__version__ = "0.1.0"
