"""The diagram: where things are, how they are painted, and what the mouse does to them."""
