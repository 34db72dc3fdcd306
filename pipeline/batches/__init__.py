"""Folders of numbered items, made in one process or in many."""
