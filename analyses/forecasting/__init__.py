"""Forecasts of a series: its calendar, the forecaster, its validation, and the words and chart that tell of them."""
