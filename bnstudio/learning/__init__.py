"""Fitting tables to data, predicting and validating."""
