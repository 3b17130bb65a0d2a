"""A drawn collection of ten Meliaceae. It shows the product, and says nothing of accuracy."""
