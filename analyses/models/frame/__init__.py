"""The rows and predictors of a model, with their weights, groups and time order. Nothing here knows a target."""
