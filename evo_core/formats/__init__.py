"""Readers and writers of genome files and typed colors."""
