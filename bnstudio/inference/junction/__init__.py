"""The compiled junction tree behind `Engine`. docs/engine.md explains how its parts fit together."""
