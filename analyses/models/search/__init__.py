"""Finding the curves, interactions, seasons and link that the data bear out. `choice.choose_model` decides."""
