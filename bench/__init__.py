"""Measures capsched beside real Hadoop. See docs/contributing/benchmarks.md."""
