"""Finds the table in a grid: its header, its names and its rows of data."""
