"""The numerics that the analyses share. Nothing here has words or draws."""
