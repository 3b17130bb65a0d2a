"""Taxon names, image reading and import."""
