"""The models: numbers from a table, with no drawing. `pipeline` shows how the parts fit together."""
