"""The model matrix: terms on a frame's rows, with the short cuts that keep a large one fast."""
