"""Measures capsched beside real Hadoop. See docs/benchmarks.md."""
