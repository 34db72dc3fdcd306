"""Wrap a flat pattern around any mesh: at its size, upright, and with seams in the creases."""
