"""Sets two models against each other."""
