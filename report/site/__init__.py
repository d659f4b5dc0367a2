"""A blog as a whole: its folder, its output, and the commands that make, serve and publish it."""
