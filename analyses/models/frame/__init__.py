"""Which rows and columns a model uses, and what happens to gaps and rare levels. `selection.select` decides."""
