"""Bytes to a typed table, with notes on how it was read."""
