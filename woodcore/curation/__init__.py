"""What anatomists and curators decide: appended, signed and undoable."""
