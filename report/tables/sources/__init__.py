"""Turns a file or a DataFrame into a grid of cells."""
