"""What every layer shares: data, blocks, errors and messages. It imports nothing else of Kaiki."""
