"""Shirts with a flower print."""
