"""Readers and writers of what users store."""
