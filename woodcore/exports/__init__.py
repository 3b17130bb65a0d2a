"""The collection and its results, in forms that other programs read."""
