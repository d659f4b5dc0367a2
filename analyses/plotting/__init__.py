"""The bins, limits and point clouds that figures of many rows share."""
