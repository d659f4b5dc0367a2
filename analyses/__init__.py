"""The built-in analyses. The registry finds each module in this folder by its file name."""
