"""Algorithms on `{node: parents}` alone, with no numbers."""
