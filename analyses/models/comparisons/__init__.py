"""What a model says, from its predictions alone: change a column, predict again, average, and compare."""
