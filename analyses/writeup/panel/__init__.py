"""What the what-if panel's script is given: its inputs, how they go together, and its interval."""
