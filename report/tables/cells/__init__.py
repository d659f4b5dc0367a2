"""What one cell or heading says: a number, a date, a unit, a word for a missing value."""
