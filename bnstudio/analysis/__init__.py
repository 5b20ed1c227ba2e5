"""Questions about a network that build on inference: why, what if, what next."""
