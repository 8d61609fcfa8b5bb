"""The test suites; the Python ones run as modules from the project's root."""
