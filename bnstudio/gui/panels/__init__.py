"""The tabs beside and below the canvas."""
