"""The theme, the starter blog and the files of a new blog."""
