"""Editing logic that needs no Qt."""
