"""Flowers: their genome, their picture and their model; and the shirts that wear them."""
