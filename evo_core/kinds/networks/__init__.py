"""Compositional pattern producing networks: layered ones, and NEAT ones of any shape.

Both take x, y, a radius and eight latent values, and give four outputs.
"""
