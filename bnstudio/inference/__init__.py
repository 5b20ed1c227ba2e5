"""Exact inference, and sampling for what is too large."""
