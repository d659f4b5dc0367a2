"""Kaiki turns a table into a Japanese and English blog post that explains a model."""
