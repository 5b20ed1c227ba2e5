"""Speed and memory beside other tools. Run one with `scripts/bench NAME`."""
