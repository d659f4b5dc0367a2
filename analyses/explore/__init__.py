"""What the analyses that describe a table share."""
