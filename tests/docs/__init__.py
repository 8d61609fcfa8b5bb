"""Holds the README and the manual to the program. See docs/contributing/testing.md."""
