"""Which rows and columns a model uses, and what happens to rare levels. `selection.select` decides."""
