"""Evolve translucent shapes into a photograph."""
