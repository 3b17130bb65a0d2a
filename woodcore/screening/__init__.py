"""Naming the wood in new pictures."""
