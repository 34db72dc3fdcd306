"""Immutable genomes: draw at random, cross, mutate, and lower to a graph."""
