"""Vessels and rays: finding them in a picture, and measuring them."""
