"""The numerical methods that find a family's coefficients."""
