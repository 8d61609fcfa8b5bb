"""Tests of the program that need a browser, a terminal, a shell or a server."""
