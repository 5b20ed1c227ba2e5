"""One module per command, each with a click `command`. They import nothing heavy until they run."""
