"""The look of figures, and their way into a page."""
