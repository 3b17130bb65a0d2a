"""Recipes, splits, models and training. Needs neither the catalog nor the dashboard."""
