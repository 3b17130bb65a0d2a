"""Backing a workspace up, restoring it and checking it."""
