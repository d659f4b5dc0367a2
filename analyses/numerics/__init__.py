"""The arrays, intervals and threads that every analysis computes with."""
