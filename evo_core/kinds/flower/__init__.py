"""Flowers: their genome, their picture and their model."""
