"""Compares capsched with recorded answers of real Hadoop. See docs/contributing/testing.md."""
