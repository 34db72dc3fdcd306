"""Choosing which candidates are worth showing."""
