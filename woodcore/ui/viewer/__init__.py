"""The image viewer. It talks to routes of its own, so no key press waits for the page to rerun."""
