"""Compares `simulate` with a real ResourceManager through time. See docs/contributing/testing.md."""
