"""The network as an immutable value, and the edits that make new ones."""
