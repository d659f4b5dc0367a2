"""A post's settings, its table, and the analyses that run on it."""
