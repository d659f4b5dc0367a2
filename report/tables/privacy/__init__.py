"""Which columns hold values that must not be published."""
