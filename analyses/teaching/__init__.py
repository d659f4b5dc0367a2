"""What the three lessons on logistic regression share."""
