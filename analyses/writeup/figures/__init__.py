"""The figures of a model. Each function gives a block, and draws only if the page shows it."""
